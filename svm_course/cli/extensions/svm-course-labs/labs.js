// A JupyterLab extension for what a lab cannot do from inside its own output.
// It is written in the form that JupyterLab loads, so it needs no build step.
(() => {
  const href = new URL("labs.css", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

  // A widget that was saved has lost its Python side, and JupyterLab shows an error in its place.
  // Show its plain text instead. Mark the course's figures too, which labs.css fits to a dark theme.
  function mendOutputs(panel) {
    for (const { outputArea } of panel.content.widgets) {
      outputArea?.widgets.forEach(({ node }, i) => {
        const [output, text] = [node.querySelector(".jp-OutputArea-output"), outputArea.model.get(i)?.data["text/plain"]];
        if (!output || !text) return;
        if (String(text).startsWith("Figure: ")) output.classList.add("svm-figure");
        if (output.firstChild?.nodeValue?.startsWith("Error displaying widget")) {
          output.textContent = `${String(text)}\nTo run the cells above it too, choose Run > Run All Cells.`;
          output.classList.add("svm-asleep");
        }
      });
    }
  }

  function watch(panel) {
    const { node } = panel.content;
    let due;
    const changes = new MutationObserver((records) => {
      if (records.every(({ target }) => target.closest(".svm-lab, .cm-editor"))) return;
      due ??= requestAnimationFrame(() => {
        due = null;
        if (!panel.isDisposed) mendOutputs(panel);
      });
    });
    changes.observe(node, { childList: true, subtree: true });
    panel.disposed.connect(() => changes.disconnect());

    const orphanLabs = () => node.querySelectorAll(".svm-lab").forEach((lab) => lab.classList.add("svm-orphan"));
    panel.sessionContext.kernelChanged.connect(orphanLabs);
    panel.sessionContext.statusChanged.connect((_, status) => /restarting|dead/.test(status) && orphanLabs());

    // A lab sends this event when it was told to stop and its step has not ended. If some other
    // cell is what keeps the kernel busy, that cell is left to run.
    node.addEventListener("svm-stuck", ({ target }) => {
      const running = panel.content.widgets.find((cell) => cell.model.executionState === "running");
      if (target.closest(".svm-orphan") || (running && !running.node.contains(target))) return;
      panel.sessionContext.session?.kernel?.interrupt();
    });
  }

  // If cells are run before the kernel has started, JupyterLab clears their outputs and runs nothing,
  // or asks which kernel to use, once for each cell. So the command waits, for a minute at most.
  function runOnceStarted({ commands, shell }) {
    const execute = commands.execute.bind(commands);
    commands.execute = (id, args) => {
      const panel = shell.currentWidget;
      const session = panel?.sessionContext;
      const starting = () => session && !session.session?.kernel && session.kernelDisplayStatus === "initializing";
      if (!id.startsWith("notebook:run-") || !starting()) return execute(id, args);
      return (async () => {
        for (let tries = 0; tries < 600 && starting(); tries++) await new Promise((wake) => setTimeout(wake, 100));
        // The command acts on the notebook in front, which may be another one by now.
        if (shell.currentWidget === panel) return execute(id, args);
      })();
    };
  }

  function activate(app) {
    runOnceStarted(app);
    app.docRegistry.addWidgetExtension("Notebook", { createNew: watch });
    // An interrupt that falls between two steps of a study would be lost, so the labs are told.
    app.commands.commandExecuted.connect((_, { id }) => {
      if (!/^(notebook:interrupt-kernel|kernelmenu:interrupt)$/.test(id)) return;
      for (const lab of app.shell.currentWidget?.node.querySelectorAll(".svm-canvas") ?? []) lab.dispatchEvent(new Event("svm-stop"));
    });
  }

  const plugin = { id: "svm-course-labs:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["svm-course-labs"] = { init() {}, get: async () => () => plugin };
})();
