// Any generation of a pattern, reached from the nearest one that is known.
"use strict";

const MAX_CELLS = 200000;
const LONGEST_RUN = ORIGIN / 2; // generations from a given frame; more could leave the coordinates
const SPACING = 16; // generations between those that are saved
const CELLS_KEPT = 4000000; // in all of those
const MOST_KEPT = 256;

class Timeline {
  // A state has `cells` and their `generation`, and `limit`, past which it may not be run.
  #given; // and never dropped
  #saved = [];
  #state;

  constructor({ world, start, ending, fate, settles, period }) {
    this.world = readWorld(world);
    this.repeats = ["dies", "still_life", "oscillator", "spaceship"].includes(fate) && settles !== null;
    this.settles = settles;
    this.period = fate === "dies" ? 1 : period;
    this.#given = [start, ...(ending?.earlier ?? []), ending].filter(Boolean).map((frame) => ({
      cells: readCells(frame),
      generation: frame.generation,
      limit: frame.generation + LONGEST_RUN,
    }));
    this.#state = this.#given[0];
    this.skipped = 0; // generations, in whole periods of the ending
  }

  get cells() {
    return this.#state.cells;
  }

  get generation() {
    return this.#state.generation + this.skipped;
  }

  get canStep() {
    return this.cells.length <= MAX_CELLS && this.#state.generation < this.#state.limit;
  }

  // Go towards a generation until the deadline. Says whether it is there, or can get no nearer.
  seek(generation, deadline) {
    const isInCycle = this.repeats && this.period && generation > this.settles;
    const target = isInCycle ? this.settles + ((generation - this.settles) % this.period) : generation;
    this.#state = [...this.#given, ...this.#saved, this.#state]
      .filter((state) => state.generation <= target)
      .reduce((best, state) => (state.generation > best.generation ? state : best));
    this.skipped = 0;
    while (this.#state.generation < target && this.canStep) {
      this.#step();
      if (this.#state.generation < target && performance.now() > deadline) return false;
    }
    if (this.#state.generation === target) this.skipped = generation - target;
    return true;
  }

  #step() {
    const { cells, generation, limit } = this.#state;
    this.#state = { cells: nextGeneration(cells, generation, this.world), generation: generation + 1, limit };
    if (this.#state.generation === this.settles) this.#given.push(this.#state); // where each period starts
    else if (this.#state.generation % SPACING === 0) this.#save();
  }

  // When there is no room, the oldest are thinned out, so that a step back stays quick.
  #save() {
    this.#saved.push(this.#state);
    const size = this.#saved.reduce((sum, state) => sum + state.cells.length + CELLS_KEPT / MOST_KEPT, 0);
    if (size > CELLS_KEPT) this.#saved = this.#saved.filter((_, n, all) => n % 2 || n > all.length / 2);
  }
}
