// Playing a timeline, or going to one generation of it, a little in each frame of the screen.
"use strict";

const FRAME_BUDGET = 12; // milliseconds of stepping between two drawings
const SEEK_BUDGET = 50;

class Player {
  isPlaying = false;
  target = null; // the generation that it is on its way to
  showsPicture = false; // of an ending that is too large to run
  #request;

  // `changed` is called whenever there is something new to show.
  constructor(canvas, animation, hasPicture, changed) {
    Object.assign(this, { animation, hasPicture, changed });
    this.timeline = new Timeline(animation);
    this.camera = new Camera(canvas, this.timeline, animation);
    this.camera.reframe();
    const { settles, period } = animation;
    const pace = Math.min(Math.max(settles ?? 400, 4 * (period ?? 1)) / 10 + 4, 64);
    this.speed = Math.max(Math.round(Math.log2(pace)), this.camera.grows ? 4 : 0); // log2 generations a second
  }

  get generation() {
    return this.showsPicture ? this.animation.settles : this.timeline.generation;
  }

  get isAtRest() {
    const { fate, settles } = this.animation;
    return ["dies", "still_life"].includes(fate) && settles !== null && this.generation >= settles;
  }

  pause() {
    cancelAnimationFrame(this.#request);
    [this.isPlaying, this.target] = [false, null];
  }

  // On its way to a generation, it plays from there.
  play() {
    this.isPlaying = this.target !== null;
    if (this.isPlaying) return;
    if (this.isAtRest || this.showsPicture) this.jumpTo(0);
    this.pause();
    this.isPlaying = true;
    this.#request = requestAnimationFrame((now) => this.#tick(now, now, 0));
  }

  // `owed` generations are due and not yet run.
  #tick(now, before, owed) {
    owed = Math.min(owed + ((now - before) / 1000) * 2 ** this.speed, 1 + 2 ** this.speed / 10);
    const deadline = performance.now() + FRAME_BUDGET;
    const goesOn = () => this.timeline.canStep && !this.isAtRest;
    for (; owed >= 1 && goesOn() && performance.now() < deadline; owed--) {
      this.timeline.seek(this.generation + 1, Infinity);
    }
    this.isPlaying = goesOn();
    this.camera.follow();
    this.camera.approach(this.isPlaying ? 0.1 : 1);
    if (this.isPlaying) this.#request = requestAnimationFrame((next) => this.#tick(next, now, owed));
    this.changed();
  }

  // The view stays as it is. A picture has no neighbouring generations.
  stepBy(generations) {
    if (this.showsPicture) return;
    this.#goTo(Math.max((this.target ?? this.generation) + generations, 0), () => {
      if (generations > 0) this.camera.follow();
      else this.camera.keepSomethingInView();
      this.camera.approach(1);
    });
  }

  // The view is framed afresh.
  jumpTo(generation) {
    const { settles, ending, fate } = this.animation;
    this.pause();
    this.showsPicture = this.hasPicture && generation >= settles; // nothing later can be run
    if (this.showsPicture) return;
    const boxHolds = ending && (generation === settles || (generation > settles && fate === "disperses"));
    this.#goTo(generation, () => this.camera.reframe(boxHolds && this.generation >= settles ? ending.box : null));
  }

  #goTo(generation, frame, thenPlay = false) {
    this.pause();
    if (!this.timeline.seek(generation, performance.now() + SEEK_BUDGET)) {
      this.target = generation;
      this.#request = requestAnimationFrame(() => this.#goTo(generation, frame, this.isPlaying));
    }
    frame();
    if (thenPlay && !(this.target === null && this.isAtRest)) this.play();
    this.changed();
  }
}
