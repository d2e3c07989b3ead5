// The board's buttons, keys and fields, and all that shows the player's state.
"use strict";

const PAN_BY_KEY = 40; // pixels
const ZOOM_BY_KEY = 1.5;
const FASTEST = 12; // log2 generations a second

const board = document.getElementById("board");
const canvas = board.querySelector("canvas");
const picture = document.getElementById("settled");
const control = (name) => board.querySelector(`[name=${name}]`);
const field = control("generation");
const given = JSON.parse(board.dataset.animation);
const asked = new URLSearchParams(location.search);
const isEndless = "endless" in given && (given.opensEndless ? !asked.has("drawn") : asked.has("endless"));
const animation = isEndless ? given.endless : given;
const player = new Player(canvas, animation, Boolean(picture) && !isEndless, show);
const { timeline, camera } = player;
let isTyping = false;

function statusLine(unseen) {
  if (player.showsPicture) return picture.dataset.status;
  const { steps, wick } = timeline.world;
  return (
    `Generation ${inFigures(player.generation)}` +
    (wick ? "" : ` · ${counted(timeline.cells.length, "cell")}`) +
    (steps ? " in each unit" : "") +
    (unseen ? ` · ${inFigures(unseen)} out of view` : "") +
    (player.target === null ? "" : ` · on the way to ${inFigures(player.target)}`) +
    (timeline.canStep ? "" : " · too large to go on")
  );
}

// Past the end of the population curve, what repeats goes round its last period.
function markGeneration(marker) {
  const [end, period, now] = [Number(marker.dataset.end), timeline.period ?? 1, player.generation];
  const at = timeline.repeats && now > end ? end - period + ((now - end) % period) : now;
  const start = Number(marker.dataset.start);
  const isOnCurve = at >= start && at <= end && (at === now || at >= animation.settles);
  const scale = "logarithmic" in marker.dataset ? Math.log : Number;
  const share = (scale(at) - scale(start)) / (scale(end) - scale(start));
  marker.setAttribute("d", isOnCurve ? `M${100 * share} 0V100` : "");
}

function show() {
  const unseen = drawCells(canvas, timeline, camera, animation.marks);
  board.querySelector(".status").textContent = statusLine(unseen);
  control("play").textContent = player.isPlaying ? "Pause" : "Play";
  if (picture) picture.hidden = !player.showsPicture;
  const marker = document.getElementById("now");
  if (marker && !isEndless) markGeneration(marker);
  if (!field) return;
  const generation = String(player.target ?? player.generation);
  if (!isTyping && field.value !== generation) field.value = generation;
  for (const name of ["back", "step", "in", "out", "fit"]) control(name).ariaDisabled = player.showsPicture;
  const pace = `${counted(2 ** player.speed, "generation")} a second`;
  control("speed").value = player.speed;
  control("speed").ariaValueText = document.getElementById("pace").textContent = pace;
}

function setSpeed(speed) {
  player.speed = Math.max(Math.min(speed, FASTEST), 0);
}

const actions = {
  play: () => (player.isPlaying ? player.pause() : player.play()),
  back: () => player.stepBy(-1),
  step: () => player.stepBy(1),
  reset: () => player.jumpTo(0),
  ending: () => control("ending") && !isEndless && player.jumpTo(animation.settles),
  in: () => camera.zoomBy(ZOOM_BY_KEY),
  out: () => camera.zoomBy(1 / ZOOM_BY_KEY),
  fit: () => timeline.cells.length && camera.reframe(spans(timeline.cells)),
};
const keys = {
  " ": actions.play,
  ",": actions.back,
  ".": actions.step,
  Home: actions.reset,
  End: actions.ending,
  "+": actions.in,
  "=": actions.in,
  "-": actions.out,
  f: actions.fit,
  F: actions.fit,
  "[": () => setSpeed(player.speed - 1),
  "]": () => setSpeed(player.speed + 1),
  ArrowLeft: () => camera.panBy(-PAN_BY_KEY, 0),
  ArrowRight: () => camera.panBy(PAN_BY_KEY, 0),
  ArrowUp: () => camera.panBy(0, -PAN_BY_KEY),
  ArrowDown: () => camera.panBy(0, PAN_BY_KEY),
};

function listen(element, kind, action) {
  element?.addEventListener(kind, (event) => {
    action(event);
    show();
  });
}

function goToTyped() {
  if (!field.reportValidity()) return;
  const generation = Number(field.value.replace(/[,\s]/g, ""));
  isTyping = false;
  player.jumpTo(Math.min(generation, Number.MAX_SAFE_INTEGER));
}

for (const [name, action] of Object.entries(actions)) listen(control(name), "click", action);
// After a click, the keys are for the board again. Whoever came by keyboard keeps their place.
listen(board, "click", (event) => {
  if (event.detail && event.target.matches("button, [type=range]")) canvas.focus({ preventScroll: true });
});
listen(board, "keydown", (event) => {
  if (event.key === "Enter" && event.target === field && field.reportValidity()) canvas.focus({ preventScroll: true });
  const isForSlider = event.target.type === "range" && /^(Arrow|Home|End)/.test(event.key);
  const isForControl = event.target === field || isForSlider || (event.key === " " && event.target.matches("button"));
  if (!keys[event.key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
listen(control("speed"), "input", (event) => setSpeed(event.target.valueAsNumber));
listen(field, "focus", () => {
  player.pause();
  show();
  field.select();
});
listen(field, "input", () => (isTyping = true));
listen(field, "change", goToTyped);
listen(field, "blur", () => (isTyping = false));
listen(window, "pageshow", () => (isTyping = false)); // a browser may have put back old values
if ("endless" in given) {
  for (const id of ["endless", "drawn"]) document.getElementById(id).hidden = isEndless === (id === "drawn");
  if (control("ending")) control("ending").hidden = isEndless;
}
watchGestures(canvas, camera, show);
new ResizeObserver(() => {
  camera.approach(1);
  show();
}).observe(canvas);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
show();
