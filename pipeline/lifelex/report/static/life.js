// A small Life-like stepper. A cell is one number, y * ROW + x, offset so that both are positive.
"use strict";

const ROW = 2 ** 25;
const ORIGIN = ROW / 2;
const AROUND = [-ROW - 1, -ROW, -ROW + 1, -1, 1, ROW - 1, ROW, ROW + 1];
const xOf = (cell) => (cell % ROW) - ORIGIN;
const yOf = (cell) => Math.floor(cell / ROW) - ORIGIN;

// Reads RLE as lifelex writes it.
function readRle(text) {
  const [, birth, survival, body] = text.match(/rule = B(\d*)\/S(\d*)([^!]*)/);
  const cells = [];
  let x = 0;
  let y = 0;
  for (const [, digits, tag] of body.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    if (tag === "o") for (let i = 0; i < count; i++) cells.push((y + ORIGIN) * ROW + x + i + ORIGIN);
    [x, y] = tag === "$" ? [0, y + count] : [x + count, y];
  }
  const mask = (counts) => [...counts].reduce((bits, count) => bits | (1 << count), 0);
  return { cells, rule: [mask(birth), mask(survival)] };
}

// Each live cell casts an even vote for each neighbour and an odd one for itself.
// Sorting brings a cell's votes together, its own last.
function nextGeneration(cells, rule) {
  const votes = new Float64Array(9 * cells.length);
  let cast = 0;
  for (const cell of cells) {
    for (const offset of AROUND) votes[cast++] = 2 * (cell + offset);
    votes[cast++] = 2 * cell + 1;
  }
  votes.sort();
  const next = [];
  for (let i = 0; i < votes.length; ) {
    const cell = Math.floor(votes[i] / 2);
    let neighbours = 0;
    for (; votes[i] === 2 * cell; i++) neighbours++;
    const alive = Number(votes[i] === 2 * cell + 1);
    i += alive;
    if ((rule[alive] >> neighbours) & 1) next.push(cell);
  }
  return next;
}
