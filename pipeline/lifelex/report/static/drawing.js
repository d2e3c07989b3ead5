// Cells on a canvas, in the colours of the site's pictures.
"use strict";

const COLOURS = { beyond: "#2b3a55", lines: "#1c283c", cell: "#7ee8c4", input: "#eda022", output: "#ec6a9c" };
const SMALLEST_CELL_WITH_LINES = 6; // pixels
const MOST_COPIED_CELLS = 200000;
const FEW_CELLS = 100;
const ARROW = 11; // pixels

// Those of an endless world, as far as the view reaches.
function copiesInView(cells, { steps }, { cellSize, middle }, canvas) {
  const [x, y] = middle.map(Math.round);
  const shift = cellAt(x, y) - folded(cellAt(x, y), steps);
  const most = Math.floor((MOST_COPIED_CELLS / (cells.length || 1)) ** (1 / steps.length) / 2);
  const span = Math.max(canvas.clientWidth, canvas.clientHeight) / cellSize / 2;
  const unit = cells.map((cell) => folded(cell, steps) + shift);
  return repeated(unit, steps, (length) => Math.min(Math.ceil(span / length) + 1, most));
}

// A dashed box, and for a ship an arrow from it.
function drawMark(context, { role, box: [x, y, width, height], heading: [dx, dy] }, left, top, size) {
  const ratio = devicePixelRatio;
  const room = Math.max(size / 2, 3 * ratio);
  const [across, down] = [width * size + 2 * room, height * size + 2 * room];
  context.save();
  context.translate(left + (x + width / 2) * size, top + (y + height / 2) * size);
  context.strokeStyle = context.fillStyle = COLOURS[role];
  context.lineWidth = 2 * ratio;
  context.setLineDash([4 * ratio, 3 * ratio]);
  context.strokeRect(-across / 2, -down / 2, across, down);
  if (dx || dy) {
    context.rotate(Math.atan2(dy, dx));
    const from = Math.hypot(dx && across, dy && down) / 2 + 2 * ratio;
    context.fill(new Path2D(`M${from} ${-5 * ratio}l${ARROW * ratio} ${5 * ratio}L${from} ${5 * ratio}`));
  }
  context.restore();
}

// Returns how many cells are out of view.
function drawCells(canvas, { cells, world }, camera, marks = []) {
  const { cellSize, middle } = camera;
  const ratio = devicePixelRatio;
  const width = (canvas.width = Math.round(canvas.clientWidth * ratio));
  const height = (canvas.height = Math.round(canvas.clientHeight * ratio));
  const size = cellSize * ratio;
  const [left, top] = [width, height].map((side, axis) => side / 2 - middle[axis] * size);
  const line = cellSize >= SMALLEST_CELL_WITH_LINES ? Math.round(ratio) : 0;
  const context = canvas.getContext("2d");
  const [across, down] = world.sides.map((side) => side * size);
  context.fillStyle = COLOURS.beyond;
  if (across) for (const edge of [0, 1]) context.fillRect(edge * width, 0, left + edge * (across - width), height);
  if (down) for (const edge of [0, 1]) context.fillRect(0, edge * height, width, top + edge * (down - height));
  context.fillStyle = COLOURS.lines;
  for (let x = left % size; line && x < width; x += size) context.fillRect(Math.round(x), 0, line, height);
  for (let y = top % size; line && y < height; y += size) context.fillRect(0, Math.round(y), width, line);
  context.fillStyle = COLOURS.cell;
  const smallest = (cells.length < FEW_CELLS ? 3 : 1) * ratio; // or a few far-flung ships would be lost
  const span = (from) => {
    const edge = Math.round(from) + line;
    return [edge, Math.max(Math.round(from + size) - edge, smallest)];
  };
  let unseen = 0;
  for (const cell of world.steps ? copiesInView(cells, world, camera, canvas) : cells) {
    const [[x, across], [y, down]] = [span(left + xOf(cell) * size), span(top + yOf(cell) * size)];
    if (x + across <= 0 || y + down <= 0 || x >= width || y >= height) unseen++;
    else context.fillRect(x, y, across, down);
  }
  for (const mark of marks) drawMark(context, mark, left, top, size);
  return world.steps || world.wick ? 0 : unseen;
}
