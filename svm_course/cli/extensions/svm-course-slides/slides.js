// A JupyterLab extension that presents a notebook as slides, by its cells' standard slide types.
// It is written in the form that JupyterLab loads, so it needs no build step.
(() => {
  const href = new URL("slides.css", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

  let app, connect; // JupyterLab, once it has started
  const started = new Promise((resolve) => (connect = resolve));
  let show = null; // The running show: its notebook `panel`, and the `place` of the last step taken.
  const runs = new WeakMap(); // For each panel, whether its kernel has run the cells: see `runCells`.
  const banner = Object.assign(document.createElement("div"), { className: "svm-banner", role: "status" });
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // ---- Slides

  const typeOf = (cell) => cell.model.getMetadata("slideshow")?.slide_type;

  // What each press reveals: the cells of its slide, of which the first `count` are then showing.
  function stepsOf(panel) {
    const steps = [];
    for (const cell of panel.content.widgets.filter((cell) => !["skip", "notes"].includes(typeOf(cell)))) {
      if (!steps.length || ["slide", "subslide"].includes(typeOf(cell))) steps.push({ cells: [] });
      else if (typeOf(cell) === "fragment") steps.push({ cells: steps.at(-1).cells });
      steps.at(-1).count = steps.at(-1).cells.push(cell);
    }
    return steps;
  }

  const hasSlides = (panel) => panel?.content?.widgets?.some((cell) => cell.model && typeOf(cell) === "slide");

  // A lab that was hidden while it filled the screen would go on taking all of the mouse's input.
  function shrinkLab() {
    if (document.fullscreenElement?.closest(".jp-Cell")) document.exitFullscreen().then(settleFocus, () => {});
  }

  function turnTo(place) {
    const [{ content }, steps] = [show.panel, stepsOf(show.panel)];
    show.place = Math.max(0, Math.min(place, steps.length - 1));
    const { cells, count } = steps[show.place];
    shrinkLab();
    document.body.classList.remove("svm-blank");
    for (const cell of content.widgets) {
      const at = cells.indexOf(cell);
      cell.node.classList.toggle("svm-on-slide", at >= 0);
      cell.node.classList.toggle("svm-shown", at >= 0 && at < count);
    }
    show.sizes.disconnect();
    for (const cell of cells) show.sizes.observe(cell.node);
    settleFocus();
    content.viewportNode.scrollTop = 0;
    resize();
    if (count > 1) cells[count - 1].node.scrollIntoView({ block: "nearest" });
    const slides = [...new Set(steps.map((step) => step.cells))];
    show.counter.textContent = `${slides.indexOf(cells) + 1} / ${slides.length}`;
  }

  // Make the last cell that is showing the active one, with the focus on no editor and no lab.
  function settleFocus() {
    if (!show) return;
    const { content } = show.panel;
    const { cells, count } = stepsOf(show.panel)[show.place];
    content.mode = "command";
    content.deselectAll();
    content.activeCellIndex = content.widgets.indexOf(cells[count - 1]);
    for (const cell of cells) if (cell.model.type === "markdown") cell.rendered = true;
    if (!document.querySelector(".jp-Dialog")) cells[count - 1].node.focus({ preventScroll: true });
  }

  // Shrink the type until the slide fits the screen. What still does not fit can be scrolled to.
  function resize() {
    const sheet = show.panel.content.viewportNode;
    for (let scale = 1; scale > 0.6; scale -= 0.05) {
      sheet.style.setProperty("--svm-scale", scale);
      if (sheet.scrollHeight <= sheet.clientHeight + 1) break;
    }
    for (const cell of sheet.querySelectorAll(".svm-on-slide")) cell.style.setProperty("--svm-lab-height", `${cell.offsetHeight}px`);
  }

  function onResize() {
    // A slide's cells also lose their size when another document comes to the front.
    if (show) show.panel.isVisible ? resize() : leave();
  }

  function arrows() {
    const button = (textContent, title, onclick) =>
      Object.assign(document.createElement("button"), { textContent, title, ariaLabel: title, onclick });
    const [bar, counter] = [document.createElement("nav"), document.createElement("span")];
    bar.className = "svm-arrows";
    bar.append(button("‹", "Back (Page Up)", back), counter, button("›", "Forward (Page Down)", forward),
      button("×", "Leave the slides (Shift+Esc)", leave));
    return { bar, counter };
  }

  function enter(panel) {
    const [{ content }, ending] = [panel, new AbortController()];
    // JupyterLab can leave cells that are out of view out of the page, and a slide needs its own.
    content.notebookConfig = { ...content.notebookConfig, windowingMode: "none" };
    show = { panel, place: 0, ending, sizes: new ResizeObserver(() => requestAnimationFrame(onResize)), ...arrows() };
    for (let node = content.viewportNode; node; node = node.parentElement) node.classList.add("svm-around-show");
    content.viewportNode.classList.add("svm-show");
    document.body.append(show.bar);
    const listen = (type, handler, capture) => content.viewportNode.addEventListener(type, handler, { capture, signal: ending.signal });
    // JupyterLab must not hear what would edit the notebook: its shortcuts, its menu of commands,
    // and the double click that opens a text cell for typing.
    listen("keydown", (event) => isSave(event) || inEditor(event) || event.stopPropagation());
    listen("contextmenu", (event) => event.stopPropagation());
    listen("dblclick", (event) => event.stopPropagation());
  }

  function leave() {
    if (!show) return;
    const { panel, ending, sizes, bar } = show;
    shrinkLab();
    if (!panel.isDisposed) settleFocus();
    show = null;
    ending.abort();
    sizes.disconnect();
    bar.remove();
    say("");
    for (const name of ["svm-show", "svm-around-show", "svm-on-slide", "svm-shown", "svm-blank"]) {
      for (const node of document.querySelectorAll(`.${name}`)) node.classList.remove(name);
    }
    if (!panel.isDisposed) panel.content.activeCell?.node.scrollIntoView({ block: "center" });
  }

  // ---- The kernel

  function say(text) {
    banner.textContent = text;
    text ? document.body.append(banner) : banner.remove();
  }

  const LOST = "The kernel has stopped, so the labs are still. Press Alt+P to run the cells again.";

  // A panel's run has the `state` "none", "waiting", "running" or "done", and a `news` to show.
  function runOf(panel) {
    if (runs.has(panel)) return runs.get(panel);
    const run = { state: "none", news: "", losses: 0 };
    run.set = (state, news = "") => {
      Object.assign(run, { state, news });
      if (show?.panel === panel) say(news);
    };
    const lose = () => {
      run.losses++;
      run.abort?.();
      if (run.state === "done") run.set("none", LOST);
    };
    panel.sessionContext.kernelChanged.connect(lose);
    panel.sessionContext.statusChanged.connect((_, status) => /restarting|dead|terminating/.test(status) && lose());
    panel.disposed.connect(() => show?.panel === panel && leave());
    return runs.set(panel, run).get(panel);
  }

  // Wait until the kernel answers, starting one if there is none. Gives false if the show ends first.
  async function kernelAnswers(panel) {
    const context = panel.sessionContext;
    let [answered, asked, opened] = [false, 0, false];
    context.ready.then(() => (opened = true)); // Until then, JupyterLab is starting a kernel itself.
    for (; !answered; await sleep(100)) {
      if (show?.panel !== panel) return false;
      const kernel = context.session?.kernel;
      if (Date.now() - asked < 2000 || context.isRestarting || context.isTerminating) continue;
      if (kernel && kernel.status !== "dead") {
        if (kernel.connectionStatus !== "connected" || !opened) continue;
        kernel.requestKernelInfo().then((reply) => (answered ||= !!reply), () => {});
      } else if (opened || context.hasNoKernel) {
        await context.changeKernel({ name: context.specsManager.specs.default }).catch(() => {});
      } else continue;
      asked = Date.now();
    }
    return show?.panel === panel;
  }

  // Run all the cells, unless that is under way. JupyterLab clears outputs as it asks for a run,
  // so nothing is asked of a kernel that has not answered.
  async function runCells(panel) {
    const run = runOf(panel);
    if (run.state === "waiting" || run.state === "running") return;
    run.set("waiting", "Waiting for the kernel…");
    if (!(await kernelAnswers(panel))) return run.set("none");
    run.set("running", "Running the cells…");
    const losses = run.losses;
    const finished = app.commands.execute("notebook:run-all-cells", { activate: false }).catch(() => {});
    setTimeout(settleFocus); // Run All makes the last cell the active one.
    await Promise.race([finished, new Promise((resolve) => (run.abort = resolve))]);
    if (panel.isDisposed) return;
    const cells = panel.model.toJSON().cells.filter((cell) => !cell.metadata.tags?.includes("raises-exception"));
    const failure = cells.flatMap((cell) => cell.outputs ?? []).find((output) => output.ename);
    if (run.losses > losses) run.set("none", LOST);
    else if (failure) run.set("none", `A cell stopped on ${failure.ename}, so later ones have not run. Alt+P tries again, and Shift+Esc leaves the slides.`);
    else run.set("done");
  }

  // Alt+P runs the cells and starts at the first slide. The toolbar's button starts at the active
  // cell. That button, and Alt+P during the show, run the cells only if the kernel has not.
  async function present(afresh) {
    await started;
    await app.restored;
    // The key may come while the notebook is still opening.
    for (let tries = 0; tries < 50 && !app.shell.currentWidget?.context; tries++) await sleep(100);
    const panel = show?.panel ?? app.shell.currentWidget;
    await panel?.context?.ready;
    await panel?.revealed;
    if (!hasSlides(panel)) {
      say("There are no slides here. The command “svm-course lecture” makes them from a lesson.");
      return setTimeout(() => show || say(""), 6000);
    }
    // The notice that the kernel has died would cover the slides, and keep the keys.
    document.querySelector(".jp-Dialog")?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", keyCode: 27 }));
    const [run, entering] = [runOf(panel), !show];
    // A live lab shows that the cells were run by hand, and its points may have been arranged.
    if (entering && run.state === "none" && panel.node.querySelector(".svm-lab:not(.svm-orphan)")) run.set("done");
    if (entering) {
      const [steps, { widgets, activeCellIndex }] = [stepsOf(panel), panel.content];
      enter(panel);
      turnTo(afresh ? 0 : steps.findIndex(({ cells, count }) => widgets.indexOf(cells[count - 1]) >= activeCellIndex));
      say(run.news);
    }
    if (run.state === "none" || (entering && afresh)) runCells(panel);
  }

  // ---- Keys

  const forward = () => turnTo(show.place + 1);
  const back = () => turnTo(show.place - 1);
  const blank = () => {
    shrinkLab();
    document.body.classList.toggle("svm-blank");
  };
  const isCommand = (event) => event.ctrlKey || event.metaKey;
  const isSave = (event) => isCommand(event) && event.key.toLowerCase() === "s";
  const inEditor = (event) => !!event.target.closest?.(".svm-shown .cm-editor");
  const STEPS = { ArrowRight: forward, ArrowDown: forward, ArrowLeft: back, ArrowUp: back, Home: () => turnTo(0), End: () => turnTo(Infinity) };

  async function runActiveCell() {
    if (show.panel.content.activeCell?.node.matches(".svm-shown")) await app.commands.execute("notebook:run-cell");
  }

  // What a key does to the show, if anything. The order is that of precedence.
  function actionFor(event) {
    const { key, shiftKey, target } = event;
    if (key === "Escape" && shiftKey) return leave;
    if (key === "PageDown" && !isCommand(event)) return forward;
    if (key === "PageUp" && !isCommand(event)) return back;
    if (key === "F5") return () => {}; // A clicker's "start" key would reload the page.
    if (target.closest(".jp-Dialog")) return;
    if (key === "Enter" && (shiftKey || isCommand(event) || event.altKey)) return runActiveCell;
    if (inEditor(event) && key === "Escape") return settleFocus;
    if (target.matches(":read-write") && target.closest(".svm-shown")) return;
    if (isCommand(event) && /^[yz]$/i.test(key)) return () => {}; // The browser's undo would reach a cell.
    if (isCommand(event) || event.altKey) return;
    if (key === "." || key.toLowerCase() === "b") return blank;
    if (key === " " && !target.matches(".svm-shown :is(button, input, select, summary)")) return shiftKey ? back : forward;
    if (!target.matches(".svm-shown :is(canvas, input, select, [role=slider], .ui-slider-handle)")) return STEPS[key];
  }

  window.addEventListener("keydown", (event) => {
    if (!event.target.closest) return;
    // On a Mac, Option+P types π, which a reader who is typing wants.
    const starts = event.altKey && !isCommand(event) && event.code === "KeyP" && !(event.key === "π" && event.target.matches(":read-write"))
      && !event.target.closest(".jp-Terminal");
    const action = starts ? () => present(true) : show && actionFor(event);
    if (action) event.preventDefault();
    // Other keys go only to what is on the slide, to a dialog, or to JupyterLab's Save.
    if (action || (show && !isSave(event) && !event.target.closest(".svm-shown, .jp-Dialog"))) event.stopImmediatePropagation();
    if (action) action();
  }, true);

  // ---- JupyterLab

  function addButton(panel) {
    const node = Object.assign(document.createElement("button"), {
      className: "svm-present", textContent: "Slides", title: "Present from the selected cell", onclick: () => present(false),
    });
    // The toolbar takes only Lumino widgets, and the class of its own base is at hand.
    let Widget = panel.constructor;
    while (Object.getPrototypeOf(Widget).prototype) Widget = Object.getPrototypeOf(Widget);
    panel.context.ready.then(() => hasSlides(panel) && panel.toolbar.insertAfter("cellType", "svm-present", new Widget({ node })));
  }

  function activate(lab) {
    app = lab;
    app.docRegistry.addWidgetExtension("Notebook", { createNew: addButton });
    app.shell.currentChanged?.connect(() => show && app.shell.currentWidget !== show.panel && leave());
    connect();
  }

  const plugin = { id: "svm-course-slides:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["svm-course-slides"] = { init() {}, get: async () => () => plugin };
})();
