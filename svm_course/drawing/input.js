// Pointer and keyboard. `view` has the frame, the panels' boxes, and what is hovered and selected.

// Sends events with at most two unanswered: with one, the server's socket holds each reply back.
// While events wait, a newer move replaces an older one, so a fast drag builds no queue.
function mailbox(model, onChange) {
  const [waiting, flying, sender] = [[], [], Math.random().toString(36).slice(2)];
  let count = 0;
  function flush() {
    while (waiting.length && flying.length < 2) {
      flying.push(`${sender}${++count}`);
      model.send({ ...waiting.shift(), token: flying.at(-1) });
    }
    onChange(flying.length > 0);
  }
  return {
    post(event) {
      const last = waiting.at(-1);
      const same = (key) => last?.[key] === event[key];
      if (["move", "turn", "next"].includes(event.type) && ["type", "name", "index"].every(same)) {
        waiting.pop();
        if (event.type === "turn") event = { ...event, dx: event.dx + last.dx, dy: event.dy + last.dy };
      }
      waiting.push(event);
      flush();
    },
    drop: () => waiting.splice(0),
    answered(token) {
      flying.splice(0, flying.indexOf(token) + 1);
      flush();
    },
  };
}

const clamp = (value) => Math.min(1, Math.max(0, value));
const unit = (box, x, y) => ({ u: clamp((x - box.x) / box.w), v: clamp(1 - (y - box.y) / box.h) });

// Every point that can be hovered, clicked or dragged.
function* targets(view) {
  for (const [panel, { marks }] of view.frame.panels.entries()) {
    for (const mark of marks) {
      if (mark.kind !== "Points" || !(mark.name || mark.hover.length)) continue;
      for (let i = 0; i < mark.ids.length; i++) {
        const [x, y] = pixel(view.boxes[panel], mark.xy, i);
        if (!within(view.boxes[panel], x, y, 2)) continue;
        const { name, drag } = mark;
        yield { panel, name, drag, index: mark.ids[i], x, y, radius: mark.size[i], mark, row: i };
      }
    }
  }
}

const sameTarget = (a, b) => a.panel === b.panel && a.name === b.name && a.index === b.index;

function selection(view) {
  if (view.selected) for (const t of targets(view)) if (sameTarget(t, view.selected)) return t;
}

function cellAt(view, panel, x, y) {
  for (const mark of view.frame.panels[panel].marks.filter((m) => m.kind === "Cells").reverse()) {
    const [[x0, y0], [x1, y1]] = [0, 1].map((i) => pixel(view.boxes[panel], mark.xy, i));
    const [across, down] = [(x - x0) / (x1 - x0), (y - y0) / (y1 - y0)];
    if (!(mark.name || mark.hover.length) || Math.min(across, down) < 0 || Math.max(across, down) >= 1) continue;
    const cell = [Math.floor((down * mark.values.length) / mark.columns), Math.floor(across * mark.columns)];
    const index = cell[0] * mark.columns + cell[1];
    return { panel, name: mark.name, index, cell, x, y, mark, row: index };
  }
}

// What is under the pointer: the nearest point, or else a cell, or else a panel's background.
function targetAt(view, x, y, reach = 6) {
  let [best, least] = [null, Infinity];
  for (const t of targets(view)) {
    const distance = Math.hypot(t.x - x, t.y - y);
    const rank = distance - (t.name ? reach : 0);
    if (distance <= t.radius + reach && rank <= least) [best, least] = [t, rank];
  }
  const panel = view.boxes.findIndex((box) => within(box, x, y));
  if (best || panel < 0) return best;
  return cellAt(view, panel, x, y) ?? { panel, x, y };
}

const editable = (view, target) => view.frame.editor && target?.name === view.frame.editor.name;

function canAdd(view, panel) {
  return view.frame.panels[panel].marks.some((mark) => editable(view, mark));
}

function report(view, type, target, extra = {}) {
  const { panel, name, index, cell, x, y } = target;
  view.post({ type, panel, name, index, cell, ...unit(view.boxes[panel], x, y), ...extra });
}

function edit(view, type, target = selection(view)) {
  if (!editable(view, target)) return;
  report(view, type, target);
  if (type === "delete") view.selected = null;
}

function press(view, target) {
  const { name } = view.frame.panels[target.panel];
  if (target.name) report(view, "click", target);
  else if (canAdd(view, target.panel)) report(view, "add", target, { index: view.brush });
  else if (name) report(view, "click", { ...target, name, index: undefined });
}

// How many pixels a press may slip and still be a click. Something movable follows the hand sooner.
const slip = (movable, touch) => (movable ? 3 : 8) * (touch ? 2 : 1);

function watchPointer(view, canvas, lab) {
  let grip = null;
  const place = (event) => {
    // Asking makes the browser lay out the page, so a drag asks only as it starts.
    const { left, top } = grip?.corner ?? canvas.getBoundingClientRect();
    return [(event.clientX - left) / view.zoom, (event.clientY - top) / view.zoom];
  };
  const under = (event) => targetAt(view, ...place(event), event.pointerType === "touch" ? 16 : 6);
  const turns = (target) => view.frame.panels[target.panel].drag;
  const on = (type, handler) => canvas.addEventListener(type, (event) => {
    if (view.boxes) handler(event);
  }, { passive: false });

  on("pointerdown", (event) => {
    const target = event.button === 0 && event.isPrimary && under(event);
    if (!target) return;
    canvas.setPointerCapture(event.pointerId);
    grip = { target, corner: canvas.getBoundingClientRect(), start: place(event), last: place(event), moved: false };
    grip.slip = slip(target.drag || turns(target), event.pointerType === "touch");
    // The click that brings the keyboard to a lab adds no point. A finger brings no keyboard.
    grip.onlyFocuses = event.pointerType !== "touch" && !lab().matches(":focus-within")
      && !target.name && canAdd(view, target.panel);
    view.advice = null;
    view.selected = target.name && !target.cell ? target : null;
    view.pointer = place(event);
    view.overlay();
  });
  // A finger on the background scrolls the page; on something movable it must not.
  on("touchstart", (event) => {
    if (grip && (grip.target.drag || turns(grip.target))) event.preventDefault();
  });
  on("pointermove", (event) => {
    const [x, y] = place(event);
    if (!grip) {
      const t = under(event);
      canvas.style.cursor = !t ? "" : t.drag || turns(t) ? "grab" : t.name ? "pointer"
        : canAdd(view, t.panel) || view.frame.panels[t.panel].name ? "crosshair" : "";
      view.pointer = [x, y];
      if (view.advice && Math.hypot(x - view.advice.x, y - view.advice.y) > 30) view.advice = null;
      return view.overlay();
    }
    const { target, start, last } = grip;
    if (!(grip.moved ||= Math.hypot(x - start[0], y - start[1]) > grip.slip)) return;
    const box = view.boxes[target.panel];
    [grip.last, view.pointer] = [[x, y], null];
    if (target.drag) {
      report(view, "move", { ...target, x: target.x + x - start[0], y: target.y + y - start[1] });
    } else if (turns(target)) {
      turn(view, target.panel, (x - last[0]) / box.w, (last[1] - y) / box.h);
    }
  });
  on("pointerup", () => {
    if (grip && !grip.moved) {
      if (grip.onlyFocuses) view.advice = { x: grip.start[0], y: grip.start[1], text: "Click again to add a point" };
      else press(view, grip.target);
    }
    grip = null;
    view.overlay();
  });
  on("pointercancel", () => (grip = null));
  on("pointerleave", (event) => {
    if (event.pointerType !== "touch") view.pointer = view.advice = null;
    view.overlay();
  });
  on("contextmenu", (event) => {
    if (!editable(view, under(event))) return;
    event.preventDefault();
    event.stopPropagation();
    grip = null;
    edit(view, "delete", under(event));
  });
}

function turn(view, panel, dx, dy) {
  view.post({ type: "turn", name: view.frame.panels[panel].name, dx, dy });
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function selectNext(view, step) {
  const all = [...targets(view)].filter((t) => t.name).sort((a, b) =>
    a.panel - b.panel || a.name.localeCompare(b.name) || a.index - b.index);
  const at = view.selected ? all.findIndex((t) => sameTarget(t, view.selected)) : -1;
  view.selected = all.at((Math.max(at, step > 0 ? -1 : 0) + step) % all.length);
}

// Arrows move the selected point, or turn a 3-D panel, or move a crosshair that Enter clicks.
function arrow(view, [right, up], stride) {
  const [target, turning] = [selection(view), view.frame.panels.findIndex((p) => p.drag)];
  const step = ({ x, y }) => ({ x: x + right * stride, y: y - up * stride });
  if (target?.drag) {
    // Keys can outrun the replies, so go on from where the last key sent the point.
    const from = view.busy && view.selected.sent ? view.selected.sent : target;
    view.selected.sent = step(from);
    report(view, "move", { ...target, ...view.selected.sent });
  } else if (turning >= 0) {
    turn(view, turning, (right * stride) / 150, (up * stride) / 150);
  } else {
    view.selected = null;
    view.crosshair = stepped(view.boxes, view.crosshair ?? middle(view.boxes[0]), step);
  }
}

// The crosshair's next place. It jumps the gap to a panel that lies ahead, or stops at the edge.
function stepped(boxes, from, step) {
  for (let at = step(from), steps = 0; steps < 100; at = step(at), steps++) {
    if (boxes.some((box) => within(box, at.x, at.y, -1))) return at;
  }
  return boxes.some((box) => within(box, from.x, from.y)) ? from : middle(boxes[0]);
}

const middle = (box) => ({ x: box.x + box.w / 2, y: box.y + box.h / 2 });

function watchKeys(view, canvas) {
  const keys = {
    n: () => selectNext(view, 1),
    p: () => selectNext(view, -1),
    l: () => edit(view, "relabel"),
    Delete: () => edit(view, "delete"),
    Backspace: () => edit(view, "delete"),
    Escape: () => (view.selected = view.crosshair = null),
    a() {
      const panel = view.boxes.findIndex((box, i) =>
        canAdd(view, i) && (!view.crosshair || within(box, view.crosshair.x, view.crosshair.y)));
      if (panel < 0) return;
      press(view, { panel, ...(view.crosshair ?? middle(view.boxes[panel])) });
      // The new point comes last, and the next key acts on it.
      const ids = view.frame.panels[panel].marks.flatMap((mark) => (editable(view, mark) ? [...mark.ids] : []));
      [view.selected, view.crosshair] = [{ panel, name: view.frame.editor.name, index: new Set(ids).size }, null];
    },
    Enter() {
      const target = selection(view) ?? (view.crosshair && targetAt(view, view.crosshair.x, view.crosshair.y));
      if (target) press(view, target);
      else view.crosshair = middle(view.boxes[0]);
    },
  };
  canvas.addEventListener("keydown", (event) => {
    const [direction, action] = [ARROWS[event.key], keys[event.key] ?? keys[event.key.toLowerCase()]];
    if (!view.boxes || pageUse(event) || event.ctrlKey || event.metaKey || event.altKey || !(direction || action)) return;
    event.preventDefault();
    view.pointer = view.advice = null;
    direction ? arrow(view, direction, event.shiftKey ? 20 : 5) : action();
    view.overlay();
  });
  canvas.addEventListener("blur", () => {
    view.crosshair = null;
    view.overlay();
  });
}
