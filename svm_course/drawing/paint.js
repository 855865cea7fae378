// Painting. `pen` holds a 2-D context, the theme, and color(role). Lengths are in CSS pixels.

const FAMILY = "system-ui, -apple-system, 'Segoe UI', 'DejaVu Sans', sans-serif";

function write(pen, text, x, y, options = {}) {
  const { size = pen.theme.font, color = "ink", align = "center", bold, turn, halo, room } = options;
  const { ctx } = pen;
  ctx.save();
  ctx.translate(x, y);
  if (turn) ctx.rotate(turn);
  Object.assign(ctx, {
    font: `${bold ? 600 : 400} ${size}px ${FAMILY}`, textAlign: align, textBaseline: "middle",
    fillStyle: pen.color(color), strokeStyle: pen.color("paper"), lineWidth: 3.5,
  });
  text.split("\n").forEach((line, i, lines) => {
    const drop = (i - (lines.length - 1) / 2) * size * 1.2;
    if (halo) ctx.strokeText(line, 0, drop, room);
    ctx.fillText(line, 0, drop, room);
  });
  ctx.restore();
}

function pixel(box, xy, i) {
  return [box.x + xy[2 * i] * box.w, box.y + (1 - xy[2 * i + 1]) * box.h];
}

// Trace runs of positions, which NaN separates, calling `done` after each run.
function trace(ctx, box, xy, done) {
  let drawing = false;
  ctx.beginPath();
  for (let i = 0; i < xy.length / 2; i++) {
    const [x, y] = pixel(box, xy, i);
    const gap = Number.isNaN(x + y);
    if (!gap) drawing ? ctx.lineTo(x, y) : ctx.moveTo(x, y);
    else if (drawing) done?.();
    drawing = !gap;
  }
}

function rampColor(pen, ramp) {
  const stops = pen.theme.ramps[ramp].map((role) =>
    [1, 3, 5].map((at) => parseInt(pen.color(role).slice(at, at + 2), 16)));
  const table = Array.from({ length: 256 }, (_, level) => {
    const at = (level / 255) * (stops.length - 1);
    const i = Math.min(Math.floor(at), stops.length - 2);
    return stops[i].map((low, c) => Math.round(low + (at - i) * (stops[i + 1][c] - low)));
  });
  return (value) => table[Math.round(255 * Math.min(1, Math.max(0, value)))];
}

// Stamping a small picture of a marker is several times quicker than tracing its outline anew.
const stamps = new Map();

function stamp({ theme, color }, mark, radius, scale) {
  const [ink, paper] = [color(mark.color), color("paper")];
  const key = [mark.shape, mark.hollow, ink, paper, radius, scale].join();
  if (stamps.has(key)) return stamps.get(key);
  if (stamps.size > 1000) stamps.clear();
  const half = Math.ceil((1.6 * radius + 1) * scale);
  const sheet = new OffscreenCanvas(2 * half, 2 * half);
  const ctx = sheet.getContext("2d");
  ctx.setTransform(scale, 0, 0, -scale, half, half);
  for (const [u, v] of theme.shapes[mark.shape]) ctx.lineTo(u * radius, v * radius);
  ctx.closePath();
  const edge = mark.hollow ? { strokeStyle: ink, lineWidth: 1.4 } : { strokeStyle: paper, lineWidth: 0.8 };
  Object.assign(ctx, { fillStyle: ink, lineJoin: "round", ...edge });
  if (!mark.hollow) ctx.fill();
  ctx.stroke();
  return stamps.set(key, sheet.transferToImageBitmap()).get(key);
}

const PAINTERS = {
  Points(pen, box, mark) {
    const scale = pen.ctx.getTransform().a;
    pen.ctx.resetTransform();
    let picture;
    mark.size.forEach((radius, i) => {
      if (!(radius > 0)) return;
      if (radius !== mark.size[i - 1]) picture = stamp(pen, mark, Math.round(4 * Math.min(radius, 200)) / 4, scale);
      const [x, y] = pixel(box, mark.xy, i).map((at) => Math.round(at * scale) - picture.width / 2);
      pen.ctx.drawImage(picture, x, y);
    });
  },
  Line({ ctx, theme }, box, mark) {
    ctx.lineWidth = mark.width;
    ctx.setLineDash(theme.dashes[mark.dash].map((length) => length * mark.width));
    trace(ctx, box, mark.xy);
    ctx.stroke();
  },
  Fill({ ctx }, box, mark) {
    trace(ctx, box, mark.xy);
    if (!mark.hatch) return ctx.fill();
    ctx.clip();
    ctx.beginPath();
    for (let x = box.x - box.h; x < box.x + box.w; x += 8) {
      ctx.moveTo(x, box.y + box.h);
      ctx.lineTo(x + box.h, box.y);
    }
    ctx.stroke();
  },
  Arrows({ ctx }, box, mark) {
    ctx.lineWidth = mark.width;
    for (let i = 0; i < mark.xy.length / 2; i++) {
      const [[x, y], [tipX, tipY]] = [pixel(box, mark.xy, i), pixel(box, mark.tips, i)];
      const length = Math.hypot(tipX - x, tipY - y);
      if (!(length > 0.5)) continue;
      const head = Math.min(length, 5 + 2.5 * mark.width);
      const [u, v] = [((tipX - x) / length) * head, ((tipY - y) / length) * head];
      ctx.stroke(new Path2D(`M${x} ${y}L${tipX - 0.9 * u} ${tipY - 0.9 * v}`));
      ctx.fill(new Path2D(`M${tipX} ${tipY}l${-u - 0.45 * v} ${-v + 0.45 * u}l${0.9 * v} ${-0.9 * u}`));
    }
  },
  Text(pen, box, mark) {
    mark.text.forEach((text, i) => {
      const [x, y] = pixel(box, mark.xy, i);
      if (within(box, x, y, 1)) write(pen, text, x + mark.offset[0], y - mark.offset[1], mark);
    });
  },
  Cells(pen, box, mark) {
    const shade = rampColor(pen, mark.ramp);
    const cells = new ImageData(mark.columns, mark.values.length / mark.columns);
    mark.values.forEach((value, i) => {
      if (Number.isNaN(value)) return;
      cells.data.set(shade(value), 4 * i);
      cells.data[4 * i + 3] = 255;
    });
    const bitmap = new OffscreenCanvas(cells.width, cells.height);
    bitmap.getContext("2d").putImageData(cells, 0, 0);
    const [[x, y], [farX, farY]] = [pixel(box, mark.xy, 0), pixel(box, mark.xy, 1)];
    pen.ctx.imageSmoothingEnabled = false;
    pen.ctx.transform(farX - x, 0, 0, farY - y, x, y);
    pen.ctx.drawImage(bitmap, 0, 0, 1, 1);
  },
  Facets(pen, box, mark) {
    const [{ ctx }, shade] = [pen, rampColor(pen, mark.ramp)];
    Object.assign(ctx, { strokeStyle: pen.color("frame"), lineWidth: 0.4 });
    let facet = 0;
    trace(ctx, box, mark.xy, () => {
      ctx.fillStyle = `rgb(${shade(mark.values[facet++])})`;
      ctx.closePath();
      ctx.fill();
      ctx.stroke();
      ctx.beginPath();
    });
  },
};

function within(box, x, y, slop = 0) {
  return Math.abs(x - box.x - box.w / 2) <= box.w / 2 + slop
    && Math.abs(y - box.y - box.h / 2) <= box.h / 2 + slop;
}

function paintMark(pen, box, mark) {
  const { ctx } = pen;
  ctx.save();
  ctx.fillStyle = ctx.strokeStyle = pen.color(mark.color);
  Object.assign(ctx, { globalAlpha: mark.opacity, lineJoin: "round", lineWidth: 1 });
  if (mark.kind !== "Text") {
    ctx.beginPath();
    ctx.rect(box.x, box.y, box.w, box.h);
    ctx.clip();
  }
  PAINTERS[mark.kind](pen, box, mark);
  ctx.restore();
}

function paintAxes(pen, box, { x, y }) {
  const [{ ctx }, floor, small] = [pen, box.y + box.h, { size: 12, color: "muted" }];
  ctx.fillStyle = pen.color("grid");
  // Where numbers would touch, only every second one is written.
  const gap = tickGap(x.ticks) * box.w;
  const crowded = !x.named_ticks && x.ticks.some(([, text], i) =>
    i && (textWidth(pen, text) + textWidth(pen, x.ticks[i - 1][1])) / 2 + 3 > gap);
  for (const [i, [at, text]] of x.ticks.entries()) {
    ctx.fillRect(box.x + at * box.w - 0.5, box.y, 1, box.h);
    if (crowded && i % 2) continue;
    const slanted = box.slant ? { turn: -0.6, align: "right" } : {};
    write(pen, text, box.x + at * box.w, floor + 12, { ...small, ...slanted });
  }
  for (const [at, text] of y.ticks) {
    ctx.fillRect(box.x, floor - at * box.h - 0.5, box.w, 1);
    write(pen, text, box.x - 6, floor - at * box.h, { ...small, align: "right" });
  }
  write(pen, x.label, box.x + box.w / 2, floor + 31 + box.slant, { room: box.w + 30 });
  // A long label moves down, so that the top of the canvas does not cut it.
  const half = Math.min(box.h + 30, textWidth(pen, y.label, `${pen.theme.font}px`)) / 2;
  write(pen, y.label, box.x - box.left + 10, Math.max(box.y + box.h / 2, half + 1), { turn: -Math.PI / 2, room: box.h + 30 });
  ctx.strokeStyle = pen.color("frame");
  ctx.strokeRect(box.x - 0.5, box.y - 0.5, box.w + 1, box.h + 1);
}

function paintKey(pen, box, key) {
  const [x, floor] = [box.x + box.w + 10, box.y + box.h];
  const fade = pen.ctx.createLinearGradient(0, floor, 0, box.y);
  pen.theme.ramps[key.ramp].forEach((role, i, all) => fade.addColorStop(i / (all.length - 1), pen.color(role)));
  pen.ctx.fillStyle = fade;
  pen.ctx.fillRect(x, box.y, 12, box.h);
  for (const [at, text] of key.ticks) {
    write(pen, text, x + 17, floor - at * box.h, { size: 12, color: "muted", align: "left" });
  }
  write(pen, key.label, box.x + box.w + box.right - 22, box.y + box.h / 2, { turn: -Math.PI / 2 });
}

function paintPanel(pen, box, panel) {
  if (panel.axes) paintAxes(pen, box, panel);
  if (panel.key) paintKey(pen, box, panel.key);
  // A long title moves left, over the margin, before it is squeezed.
  const [room, edge] = [box.left + box.w + box.right - 8, box.x + box.w + box.right - 2];
  const half = Math.min(room, textWidth(pen, panel.title, `600 ${pen.theme.font}px`)) / 2;
  write(pen, panel.title, Math.min(box.x + box.w / 2, edge - half), box.y - 13, { bold: true, room });
  for (const mark of panel.marks) paintMark(pen, box, mark);
}

// A small picture of a mark, for the legend and the class buttons.
function swatch(pen, mark) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 88, height: 64 });
  const ctx = canvas.getContext("2d");
  ctx.scale(4, 4);
  const sample = {
    Points: { xy: [0.5, 0.47], size: [5.5] },
    Line: { xy: [0, 0.5, 1, 0.5] },
    Arrows: { xy: [0, 0.5], tips: [1, 0.5] },
  }[mark.kind] ?? { kind: "Fill", xy: [0, 0.15, 1, 0.15, 1, 0.85, 0, 0.85] };
  paintMark({ ...pen, ctx }, { x: 0, y: 0, w: 22, h: 16 }, { ...mark, ...sample });
  return canvas;
}
