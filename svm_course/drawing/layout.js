// Where each panel stands. A box is a panel's plotting area, in CSS pixels.

function textWidth(pen, text, font = "12px") {
  pen.ctx.font = `${font} ${FAMILY}`;
  return Math.max(...text.split("\n").map((line) => pen.ctx.measureText(line).width));
}

const widest = (pen, ticks) => Math.max(0, ...ticks.map(([, text]) => textWidth(pen, text)));
// The share of an axis that lies between its first two ticks.
const tickGap = (ticks) => (ticks.length > 1 ? Math.abs(ticks[1][0] - ticks[0][0]) : Infinity);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// The room beside a panel for its ticks, its label and its color key.
const margins = (pen, p) => ({
  // A floor under the ticks' width keeps the box still while their texts change.
  left: p.axes ? Math.max(26, widest(pen, p.y.ticks)) + (p.y.label ? 28 : 10) : 4,
  right: p.key ? 62 + Math.max(24, widest(pen, p.key.ticks)) : 14,
});

const NARROWEST = 190; // A panel of average width is hard to read below this.

// Break the panels into rows, each as full as it can be. Only what stays the same from frame to
// frame is considered, so that a panel never jumps to another row during a drag.
function rowsOf(panels, width) {
  const average = sum(panels.map((p) => p.width)) / panels.length;
  const need = (p) => (NARROWEST * p.width) / average + (p.axes ? 68 : 18) + (p.key ? 72 : 0);
  const rows = [[]];
  for (const panel of panels) {
    if (rows.at(-1).length && sum([...rows.at(-1), panel].map(need)) > width) rows.push([]);
    rows.at(-1).push(panel);
  }
  return rows;
}

// The height that each row would like. Panels with equal axes lose height as they lose width.
function rowHeights(pen, { panels, height }, width) {
  const rows = rowsOf(panels, width);
  const most = rows.length > 1 ? Math.min(height, 270) : height;
  return rows.map((row) => most - Math.floor(Math.min(...layOutRow(pen, row, width, most).map((box) => box.blank))));
}

// The box of each panel. The rows share the height in proportion to what they would like.
// A screen that the lab must fill, and that is wider than it is high, has no room for a second row.
function layOut(pen, frame, width, height, fills) {
  if (fills && width > height) return layOutRow(pen, frame.panels, width, height);
  const wishes = rowHeights(pen, frame, width);
  const heights = wishes.map((wish) => (wish * height) / sum(wishes));
  return rowsOf(frame.panels, width).flatMap((row, i) => {
    const top = Math.round(sum(heights.slice(0, i)));
    return layOutRow(pen, row, width, heights[i]).map((box) => ({ ...box, y: box.y + top }));
  });
}

// The boxes of panels that stand side by side.
function layOutRow(pen, panels, width, height) {
  const sides = panels.map((p) => margins(pen, p));
  const free = width - sum(sides.map((side) => side.left + side.right));
  const share = Math.max(free, 30) / sum(panels.map((p) => p.width));
  const widthOf = (p, tall) => Math.min(share * p.width, p.aspect ? tall / p.aspect : Infinity);
  const top = panels.some((p) => p.title) ? 26 : 8;
  // Names that would touch are written at a slant, which takes this much more height.
  const slants = panels.map((p) =>
    p.x.named_ticks && widest(pen, p.x.ticks) + 4 > tickGap(p.x.ticks) * widthOf(p, height - top - 42)
      ? 0.6 * widest(pen, p.x.ticks) : 0);
  const bottom = Math.max(...panels.map((p, i) => (p.axes ? (p.x.label ? 42 : 24) + slants[i] : 4)));
  const tall = Math.max(height - top - bottom, 30);
  const widths = panels.map((p) => widthOf(p, tall));
  const spare = (free - sum(widths)) / (panels.length + 1);
  let x = 0;
  return panels.map((p, i) => {
    const [w, { left, right }] = [widths[i], sides[i]];
    const h = p.aspect ? w * p.aspect : tall;
    const corner = { x: Math.round(x + spare + left), y: Math.round(top + (tall - h) / 2) };
    const box = { ...corner, w: Math.round(w), h: Math.round(h), left, right, slant: slants[i], blank: tall - h };
    x = box.x + w + right;
    return box;
  });
}
