// A small stepper for any rule's table. A cell is one number, y * ROW + x, offset so that both are positive.
"use strict";

const ROW = 2 ** 24;
const ORIGIN = ROW / 2;
// The cells in whose neighbourhoods a cell is bit 0, bit 1, and so on.
const AROUND = [-ROW - 1, -ROW, -ROW + 1, -1, 0, 1, ROW - 1, ROW, ROW + 1];
const cellAt = (x, y) => (y + ORIGIN) * ROW + x + ORIGIN;
const xOf = (cell) => (cell % ROW) - ORIGIN;
const yOf = (cell) => Math.floor(cell / ROW) - ORIGIN;

// The cells of a frame from player.py.
function readCells({ runs, corner: [left, top] }) {
  const cells = [];
  let x = 0;
  let y = 0;
  for (const [, digits, tag] of runs.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    if (tag === "o") for (let i = 0; i < count; i++) cells.push(cellAt(left + x + i, top + y));
    [x, y] = tag === "$" ? [0, y + count] : [x + count, y];
  }
  return cells;
}

// Files the seams of a world from player.py under their cells.
function readWorld(world) {
  const moves = new Map();
  for (const [x, y, dx, dy] of world.seams) {
    moves.set(cellAt(x, y), [...(moves.get(cellAt(x, y)) ?? []), dy * ROW + dx]);
  }
  return { ...world, moves };
}

// In an endless world, cells repeat along its `steps`. This gives a cell's copy in the first unit.
function folded(cell, steps) {
  for (const [dx, dy] of steps) cell -= Math.floor(dx ? xOf(cell) / dx : yOf(cell) / dy) * (dy * ROW + dx);
  return cell;
}

// The cells with their copies, as many units each way along each step as `reach` gives for it.
function repeated(cells, steps, reach) {
  return steps.reduce((some, [dx, dy]) => {
    const units = reach(Math.max(Math.abs(dx), Math.abs(dy)));
    const shifts = Array.from({ length: 2 * units + 1 }, (_, n) => (n - units) * (dy * ROW + dx));
    return shifts.flatMap((shift) => some.map((cell) => cell + shift));
  }, cells);
}

// A fuse has its cells up to an edge, which moves on as fast as light. A cell's place is its product with the step.
function burntOn(cells, generation, table, { step: [dx, dy], low, edge, phases }) {
  const placeOf = (cell) => xOf(cell) * dx + yOf(cell) * dy;
  const [light, length] = [Math.abs(dx) + Math.abs(dy), dx * dx + dy * dy];
  const from = edge + generation * light;
  const more = [];
  for (let unit = Math.floor((from - low) / length); low + unit * length < from + 2 * light; unit++) {
    more.push(...phases[generation % phases.length].map(([x, y]) => cellAt(x + unit * dx, y + unit * dy)));
  }
  const known = cells.concat(more.filter((cell) => placeOf(cell) >= from));
  return onPlane(known, table).filter((cell) => placeOf(cell) < from + light);
}

function nextGeneration(cells, generation, { tables, sides: [width, height], moves, steps, wick }) {
  const table = tables[generation % tables.length];
  if (wick) return burntOn(cells, generation, table, wick);
  if (steps) {
    const unit = cells.map((cell) => folded(cell, steps));
    return onPlane(repeated(unit, steps, () => 1), table).filter((cell) => folded(cell, steps) === cell);
  }
  if (!width && !height) return onPlane(cells, table);
  const copiesOf = (cell) =>
    (moves.get(cellAt(width && xOf(cell), height && yOf(cell))) ?? []).map((move) => cell + move);
  const within = (place, side) => !side || (place >= 0 && place < side);
  const after = onPlane(cells.concat(cells.flatMap(copiesOf)), table);
  return after.filter((cell) => within(xOf(cell), width) && within(yOf(cell), height));
}

// Each live cell tells those around it which of their bits it is. Sorting brings a cell's bits together.
function onPlane(cells, table) {
  const votes = new Float64Array(9 * cells.length);
  let cast = 0;
  for (const cell of cells) {
    for (let bit = 0; bit < 9; bit++) votes[cast++] = 16 * (cell + AROUND[bit]) + bit;
  }
  votes.sort();
  const next = [];
  for (let i = 0; i < votes.length; ) {
    const cell = Math.floor(votes[i] / 16);
    let neighbourhood = 0;
    for (; votes[i] < 16 * (cell + 1); i++) neighbourhood |= 1 << (votes[i] - 16 * cell);
    if (table[neighbourhood] === "1") next.push(cell);
  }
  return next;
}
