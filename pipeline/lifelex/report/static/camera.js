// What part of the grid is in view. It follows the action, and the viewer may pan and zoom from there.
"use strict";

const LARGEST_CELL = 28; // pixels
const WICK_SHOWN = 64; // cells
const LONGEST_SIDE_SHOWN = 400; // cells of a bounded grid; with more, a small pattern is lost in it

// The span of the cells along each axis, less a share of them at either end.
function spans(cells, share = 0) {
  const skipped = Math.floor(cells.length * share);
  return [xOf, yOf].map((coordinate) => {
    const sorted = Float64Array.from(cells, coordinate).sort();
    return [sorted[skipped], sorted.at(-1 - skipped) + 1];
  });
}

// A fuse's cells as far as its fire can have come, and a little of the wick beyond.
function withinReach(cells, generation, { step: [dx, dy], low }) {
  const reach = low + (generation + WICK_SHOWN) * (Math.abs(dx) + Math.abs(dy));
  return cells.filter((cell) => xOf(cell) * dx + yOf(cell) * dy < reach);
}

class Camera {
  #box; // that is framed, before the drift
  #aim = [0, 0, 1]; // the middle, and the pixels to a cell
  #pan = [0, 0];
  #zoom = 1;

  constructor(canvas, timeline, { fate, settles, period, dx, dy, marks = [] }) {
    Object.assign(this, { canvas, timeline, marks, period: period ?? 1, shift: [dx ?? 0, dy ?? 0] });
    this.grows = fate.endsWith("growth");
    // From this generation on, the camera keeps its zoom and travels with the pattern.
    this.steadyFrom = this.grows && (settles !== 0 || dx === null) ? Infinity : (settles ?? Infinity);
  }

  get cellSize() {
    return this.#aim[2] * this.#zoom;
  }

  get middle() {
    return this.#drift().map((moved, axis) => this.#aim[axis] + this.#pan[axis] + moved);
  }

  #drift() {
    const { generation, skipped } = this.timeline;
    const periods = Math.max(generation - skipped - this.steadyFrom, 0) / this.period;
    return this.shift.map((cells) => periods * cells);
  }

  // Forget what was in view, and frame a box, or else the action.
  reframe(box) {
    [this.#pan, this.#zoom] = [[0, 0], 1];
    this.#box = this.timeline.world.sides.map((side) =>
      side && side <= LONGEST_SIDE_SHOWN ? [-2, side + 2] : [Infinity, -Infinity],
    );
    if (box) this.#widen(box, 2, 1 / 16);
    else this.#widenToAction();
    for (const { box: [x, y, width, height] } of box ? [] : this.marks) {
      this.#widen([[x, x + width], [y, y + height]], 3, 0);
    }
    this.keepSomethingInView();
    this.approach(1);
  }

  // Keep the action in view, until the pattern is steady.
  follow() {
    const { generation, skipped, repeats } = this.timeline;
    if (generation - skipped < this.steadyFrom + (repeats ? this.period : 0)) this.#widenToAction();
    this.keepSomethingInView();
  }

  keepSomethingInView() {
    if (!this.#isEmpty()) return;
    const { cells, generation, world } = this.timeline;
    if (world.wick) this.#widen(spans(withinReach(cells, generation, world.wick)), 8, 0);
    else this.#widen(spans(cells), 8, 1 / 2);
    this.approach(1);
  }

  // Whether every cell has left the box, as when all are ships that fly apart.
  #isEmpty() {
    const { cells, world } = this.timeline;
    const moved = this.#drift();
    const [[left, right], [top, bottom]] = this.#box.map((span, axis) => span.map((edge) => edge + moved[axis]));
    const isInside = (cell) => xOf(cell) >= left && xOf(cell) < right && yOf(cell) >= top && yOf(cell) < bottom;
    return cells.length > 0 && !world.steps && !cells.some(isInside);
  }

  // A few escaping ships do not count.
  #widenToAction() {
    const { cells, generation, repeats, world } = this.timeline;
    if (!cells.length) return;
    if (world.box) this.#box = world.box;
    else if (repeats) this.#widen(spans(cells), 2, 0);
    else this.#widen(spans(cells, !generation ? 0 : this.grows ? 0.02 : 0.15), 8, 1 / 6);
  }

  #widen(box, cells, share) {
    const moved = this.#drift();
    this.#box = box.map(([low, high], axis) => {
      const room = cells + (high - low) * share;
      const [first, last] = this.#box[axis];
      return [Math.min(first, low - moved[axis] - room), Math.max(last, high - moved[axis] + room)];
    });
  }

  // Move a share of the way to where the box fills the canvas.
  approach(share) {
    const [[left, right], [top, bottom]] = this.#box.map((span) => (span[0] < span[1] ? span : [0, 1]));
    const { clientWidth, clientHeight } = this.canvas;
    const fit = Math.min(clientWidth / (right - left), clientHeight / (bottom - top), LARGEST_CELL);
    const target = [(left + right) / 2, (top + bottom) / 2, fit || 1];
    this.#aim = target.map((value, i) => value + (1 - share) * (this.#aim[i] - value));
  }

  panBy(...pixels) {
    this.#pan = this.#pan.map((cells, axis) => cells + pixels[axis] / this.cellSize);
  }

  // The point that is `x` and `y` pixels from the middle stays where it is.
  zoomBy(factor, x = 0, y = 0) {
    this.panBy(x, y);
    const size = Math.max(Math.min(this.cellSize * factor, 4 * LARGEST_CELL), 100 / ROW);
    this.#zoom = size / this.#aim[2];
    this.panBy(-x, -y);
  }
}
