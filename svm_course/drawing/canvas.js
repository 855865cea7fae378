// The widget: a toolbar, the picture, its legend and readouts. Text only ever goes in as text.

function decode(bytes) {
  const data = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
  const length = new DataView(data).getUint32(0, true);
  const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
  const array = (value) =>
    value?.floats >= 0 ? new Float32Array(data, 4 + length + 4 * value.at, value.floats) : value;
  for (const mark of frame.panels.flatMap((panel) => panel.marks)) {
    for (const key in mark) mark[key] = array(mark[key]);
    for (const column of mark.hover ?? []) column[1] = array(column[1]);
  }
  return frame;
}

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const button = (text, title, onclick) => Object.assign(make("button", "", text), { title, onclick });

// Refill an element only when what it shows has changed.
function refill(element, contents, build) {
  const key = JSON.stringify(contents);
  if (element.shown !== key) element.replaceChildren(...build());
  element.shown = key;
}

function readout([name, [text, ok]]) {
  const light = ok === null ? "" : make("span", `svm-light svm-${ok ? "good" : "bad"}`, ok ? "✓" : "✗");
  return make("span", "svm-readout", light, make("span", "svm-name", name), " ", make("b", "", text));
}

function hoverText({ mark, row }) {
  const show = (value) => typeof value === "string" ? value
    : `${Number.isInteger(value) ? value : +value.toPrecision(3)}`.replace("-", "−");
  return mark.hover.map(([name, column]) => (name && `${name}: `) + show(column[row] ?? "")).join("\n");
}

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

const KEYS = "Keys: N and P select, arrows move, Enter clicks";
const editKeys = ({ classes }) => `, A adds${classes.length > 1 ? ", L relabels" : ""}, Delete deletes`;
const STOPPED = "Stopped. Press Continue to go on, or change a control.";
const PHONE = 420; // A picture narrower than this many pixels is taken to be on a phone.
const PATIENCE = 500; // Work that lasts this many milliseconds is announced, and can be stopped.

function render({ model, el }) {
  const canvas = Object.assign(make("canvas", ""), { tabIndex: 0, role: "img" });
  const part = (name) => make("div", `svm-${name}`);
  const [title, editor, legend, readouts, hint, keys, notice, tip, ring, progress] =
    ["title", "editor", "legend", "readouts", "hint", "keys", "notice", "tip", "ring", "progress"].map(part);
  notice.role = "status";
  const stopper = button("Stop", "", () => (view.frame.stopped ? view.post({ type: "continue" }) : stop()));
  stopper.className = "svm-stop";
  const stage = make("div", "svm-stage", canvas, ring, notice, tip, progress, make("div", "svm-busy", "Working…"), stopper);
  const lab = () => el.closest(".svm-lab") ?? el;
  const tools = make("div", "svm-tools",
    ...model.get("formats").map((format) =>
      button(format.toUpperCase(), "Download this picture", () => view.post({ type: "save", format }))),
    button("Full screen", "Fill the screen, or go back", () =>
      document.fullscreenElement ? document.exitFullscreen() : lab().requestFullscreen()));
  const relabel = button("Relabel", "Move the selected point to the next class", () => edit(view, "relabel"));
  const remove = button("Delete", "Delete the selected point", () => edit(view, "delete"));
  el.classList.add("svm-canvas");
  el.append(make("div", "svm-bar", title, editor, tools), stage, legend, readouts, make("div", "svm-help", hint, keys));

  const theme = model.get("theme");
  const view = { brush: 0, zoom: 1, dark: false, painted: 0, overlay };
  const color = (role) => theme.colors[role]?.[+view.dark] ?? role;
  const pen = { ctx: canvas.getContext("2d", { alpha: false }), theme, color };
  let slow;
  const setBusy = (busy) => {
    view.busy = busy;
    if (busy) slow ??= setTimeout(() => stage.classList.add("svm-slow"), PATIENCE);
  };
  const mail = mailbox(model, setBusy);
  view.post = mail.post;
  canvas.view = view; // Browser tests read the frame and the boxes from here.
  const removal = new AbortController();
  // These three are timers: for asking for the next frame, for showing Stop, and for repeating a stop.
  let timer, running, insisting;
  let shared; // This is the lab whose keys `shareKeys` looks after.

  function paint() {
    if (!view.width) return;
    const scale = view.zoom * devicePixelRatio;
    const [width, height] = [view.width, view.height].map((length) => Math.round(length * scale));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      // Stretched by a fraction of a pixel, or given round corners, it is twice as slow to show.
      Object.assign(canvas.style, { width: `${width / devicePixelRatio}px`, height: `${height / devicePixelRatio}px` });
    }
    pen.ctx.setTransform(scale, 0, 0, scale, 0, 0);
    pen.ctx.fillStyle = color("paper");
    pen.ctx.fillRect(0, 0, view.width + 1, view.height + 1);
    view.boxes = layOut(pen, view.frame, view.width, view.height, view.fills);
    view.frame.panels.forEach((panel, i) => paintPanel(pen, view.boxes[i], panel));
    placeNotice();
    describe(view.frame);
    overlay();
    view.painted++;
    canvas.dispatchEvent(new Event("svm-painted", { bubbles: true }));
  }

  // A notice lies across the top of the first panel. On a phone it would hide much of what it is
  // about, so there it stands below the picture, unless three panels would push it off the screen.
  function placeNotice() {
    const { panels } = view.frame;
    const below = view.width < PHONE && !view.fills && panels.length < 3 && panels[0].marks.length > 0;
    if (below === stage.contains(notice)) (below ? stage : ring).after(notice);
    notice.style.top = `${view.zoom * view.boxes[0].y}px`;
  }

  function describe(frame) {
    canvas.ariaLabel = frame.alt;
    const say = (element, text) => refill(element, text, () => (text ? [text] : []));
    say(title, frame.title);
    say(hint, frame.hint);
    say(notice, frame.stopped ? STOPPED : frame.notice);
    say(keys, KEYS + (frame.editor ? editKeys(frame.editor) : ""));
    progress.style.width = `${100 * (frame.progress ?? 0)}%`;
    refill(readouts, frame.readouts.map(([name, [, ok]]) => [name, ok]), () => frame.readouts.map(readout));
    readouts.querySelectorAll("b").forEach((b, i) => (b.firstChild.data = frame.readouts[i][1][0]));
    const labeled = frame.panels.flatMap((panel) => panel.marks).filter((mark, i, all) =>
      mark.label && all.findIndex((other) => other.label === mark.label) === i);
    const looks = labeled.map((m) => [m.label, m.kind, m.color, m.shape, m.dash, m.hollow]);
    refill(legend, [looks, view.dark], () => labeled.map((m) => make("span", "", swatch(pen, m), m.label)));
    refill(editor, [frame.editor, view.dark], () => (frame.editor ? editorButtons(frame.editor.classes) : []));
  }

  function editorButtons(classes) {
    if (classes.length < 2) return [remove];
    const choose = (index) => {
      view.brush = index;
      brushes.forEach((brush, i) => (brush.ariaPressed = i === index));
    };
    const brushes = classes.map((looks, i) => {
      const brush = button(swatch(pen, { kind: "Points", opacity: 1, ...looks }), `Add points of class ${looks.label}`, () => choose(i));
      brush.ariaLabel = brush.title;
      return brush;
    });
    choose(Math.min(view.brush, classes.length - 1));
    return ["Add", ...brushes, relabel, remove];
  }

  // The selection ring and the hover text lie over the canvas, so hovering repaints nothing.
  function overlay() {
    if (!view.boxes) return;
    const chosen = selection(view);
    const pointed = view.pointer ?? (view.crosshair && [view.crosshair.x, view.crosshair.y]);
    const [ringed, told] = [chosen ?? view.crosshair, pointed ? targetAt(view, ...pointed) : document.activeElement === canvas && chosen];
    relabel.disabled = remove.disabled = !editable(view, chosen);
    const put = (element, { x, y }) => (element.style.transform = `translate(${x * view.zoom}px, ${y * view.zoom}px)`);
    ring.hidden = !ringed;
    if (ringed) put(ring, ringed);
    const about = view.advice ?? (told?.mark?.hover.length && { ...told, text: hoverText(told) });
    tip.hidden = !about;
    if (tip.hidden) return;
    tip.textContent = about.text;
    put(tip, about);
    tip.style.translate = [about.x > view.width * 0.6, about.y > view.height * 0.3]
      .map((before) => (before ? "calc(-100% - 1em)" : "1em")).join(" ");
  }

  function fitHeight() {
    const height = view.width ? view.zoom * sum(rowHeights(pen, view.frame, view.width)) : view.frame.height;
    stage.style.setProperty("--svm-height", `${Math.round(height)}px`);
  }

  function recolor() {
    view.dark = isDark(el);
    for (const role of ["paper", "ink", "muted", "frame", "grid", "accent", "good", "bad"]) {
      lab().style.setProperty(`--svm-${role}`, color(role));
    }
    paint();
  }

  function measure() {
    if (!stage.clientWidth) return;
    // The controls are widgets of their own, which can be found only once all is in the page.
    if (shared !== lab()) shareKeys((shared = lab()), canvas, removal.signal);
    // On a phone the whole picture is drawn a little smaller, so that its labels keep their room.
    view.zoom = Math.min(parseFloat(getComputedStyle(stage).fontSize) / theme.font, stage.clientWidth / 310);
    view.fills = lab().matches(":fullscreen, .svm-show *");
    [view.width, view.height] = [stage.clientWidth / view.zoom, stage.clientHeight / view.zoom];
    recolor();
    requestAnimationFrame(fitHeight); // A ResizeObserver must not resize what it watches.
  }

  function receive() {
    view.frame = decode(model.get("frame"));
    slow = clearTimeout(slow);
    stage.classList.remove("svm-slow");
    mail.answered(view.frame.token);
    fitHeight();
    paint();
    clearTimeout(timer);
    const { pause, stopped, unasked } = view.frame;
    if (pause === null) {
      [running, insisting] = [clearTimeout(running), clearTimeout(insisting)];
      stage.classList.remove("svm-running");
    } else running ??= setTimeout(() => stage.classList.add("svm-running"), PATIENCE);
    stage.classList.toggle("svm-stopped", stopped);
    if (!insisting) refill(stopper, stopped, () => [stopped ? "Continue" : "Stop"]);
    if (pause !== null && !unasked && !insisting) timer = setTimeout(() => view.post({ type: "next" }), 1000 * pause);
  }

  // A study goes on only while it is asked for frames. If the step in hand is a long one, the page
  // around the lab is asked to interrupt the kernel, as the course's JupyterLab extension does.
  function stop() {
    if (insisting || !(view.busy || view.frame.pause !== null)) return;
    clearTimeout(timer);
    refill(stopper, "stopping", () => ["Stopping…"]);
    mail.drop();
    model.send({ type: "stop" });
    insisting = setInterval(() => {
      el.dispatchEvent(new Event("svm-stuck", { bubbles: true }));
      model.send({ type: "stop" }); // The interrupt may have struck the first one.
    }, 2 * PATIENCE);
  }

  function hear(message, buffers) {
    if (message.busy) {
      setBusy(true);
      // A button or a preset is at work, and after it the same index may be another point.
      view.selected = null;
      overlay();
    } else if (message.file && view.busy) {
      // Every view of a lab hears this, and only the one that asked should download.
      download(message.file, buffers[0]);
    }
  }

  watchPointer(view, canvas, lab);
  el.addEventListener("svm-stop", stop);
  watchKeys(view, canvas);
  model.on("change:frame", receive);
  model.on("msg:custom", hear);
  receive();
  const resizes = new ResizeObserver(measure);
  resizes.observe(stage);
  // A host names its theme in an attribute of the page, and may hide the lab while it changes.
  const themes = new MutationObserver(() => el.isConnected && isDark(el) !== view.dark && recolor());
  for (const page of [document.documentElement, document.body]) themes.observe(page, { attributes: true });
  return () => {
    resizes.disconnect();
    themes.disconnect();
    removal.abort();
    [timer, slow, running, insisting].forEach(clearTimeout);
    model.off("change:frame", receive);
    model.off("msg:custom", hear);
  };
}

export default { render };
