// The animation on a page, with its camera and controls.
"use strict";

const MAX_CELLS = 200000;
const MAX_GENERATIONS = ORIGIN / 2;
const LARGEST_CELL = 28; // pixels
const LONGEST_SIDE_SHOWN = 400; // cells of a bounded grid; with more, a small pattern is lost in it
const FRAME_BUDGET = 12; // milliseconds of stepping between two drawings

const board = document.querySelector(".board");
const canvas = board.querySelector("canvas");
const control = (name) => board.querySelector(`[name=${name}]`);
const world = readWorld(board.dataset.world);
const start = readRle(board.dataset.rle, world.corner);
const { fate } = board.dataset;
const [settles, period, dx, dy] = ["settles", "period", "dx", "dy"].map((key) =>
  JSON.parse(board.dataset[key]),
);
const grows = fate.endsWith("growth");
const isCompact = ["dies", "still_life", "oscillator", "spaceship"].includes(fate);
// From this generation on, the camera keeps its zoom and travels with the pattern.
const steadyFrom = grows && (settles !== 0 || dx === null) ? Infinity : (settles ?? Infinity);

let cells, generation, box, camera, pan, zoom;
let playing = false;
let owed = 0; // generations that are due and not yet run
let speed = Math.round(Math.log2(Math.min(Math.max(settles ?? 400, 4 * (period ?? 1)) / 10 + 4, 64)));
if (grows) speed = Math.max(speed, 4);

function drift() {
  const elapsed = Math.max(generation - steadyFrom, 0) / (period ?? 1);
  return [elapsed * (dx ?? 0), elapsed * (dy ?? 0)];
}

// Stretch the box around the action. A few escaping ships do not count.
function widenBox() {
  if (!cells.length || generation > steadyFrom + (isCompact ? period : 0)) return;
  const skipped = isCompact || !generation ? 0 : Math.floor(cells.length * (grows ? 0.02 : 0.15));
  const moved = drift();
  [xOf, yOf].forEach((coordinate, axis) => {
    const sorted = Float64Array.from(cells, coordinate).sort();
    const [low, high] = [sorted[skipped] - moved[axis], sorted.at(-1 - skipped) + 1 - moved[axis]];
    const room = isCompact ? 2 : 8 + (high - low) / 6;
    box[axis] = [Math.min(box[axis][0], low - room), Math.max(box[axis][1], high + room)];
  });
}

// Move the camera a share of the way to where it takes in the box.
function aim(share) {
  const [[left, right], [top, bottom]] = cells.length || generation ? box : [[0, 1], [0, 1]];
  const fit = Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
  const target = [(left + right) / 2, (top + bottom) / 2, Math.min(fit, LARGEST_CELL)];
  camera = target.map((value, i) => (share === 1 ? value : camera[i] + share * (value - camera[i])));
}

function draw() {
  const ratio = devicePixelRatio;
  const width = (canvas.width = Math.round(canvas.clientWidth * ratio));
  const height = (canvas.height = Math.round(canvas.clientHeight * ratio));
  const size = camera[2] * zoom * ratio;
  const [left, top] = [width, height].map((side, i) => side / 2 - (camera[i] + pan[i] + drift()[i]) * size);
  const line = size >= 6 * ratio ? Math.round(ratio) : 0;
  const context = canvas.getContext("2d");
  const [across, down] = world.sides.map((side) => side * size);
  context.fillStyle = "#2b3a55"; // what lies off a bounded grid
  if (across) for (const edge of [0, 1]) context.fillRect(edge * width, 0, left + edge * (across - width), height);
  if (down) for (const edge of [0, 1]) context.fillRect(0, edge * height, width, top + edge * (down - height));
  context.fillStyle = "#1c283c";
  for (let x = left % size; line && x < width; x += size) context.fillRect(Math.round(x), 0, line, height);
  for (let y = top % size; line && y < height; y += size) context.fillRect(0, Math.round(y), width, line);
  context.fillStyle = "#7ee8c4";
  const span = (from) => {
    const edge = Math.round(from) + line;
    return [edge, Math.max(Math.round(from + size) - edge, ratio)];
  };
  for (const cell of cells) {
    const [[x, across], [y, down]] = [span(left + xOf(cell) * size), span(top + yOf(cell) * size)];
    context.fillRect(x, y, across, down);
  }
  const population = `${cells.length.toLocaleString("en")} cell${cells.length === 1 ? "" : "s"}`;
  board.querySelector(".status").textContent =
    `Generation ${generation.toLocaleString("en")} · ${population}` +
    (canStep() ? "" : " · too large to go on");
  const now = document.getElementById("now");
  if (now) markGeneration(now, Number(now.dataset.end));
}

// Past the end of the population curve, what repeats goes round its last period.
function markGeneration(marker, end) {
  const at = isCompact && generation > end ? end - (period ?? 1) + ((generation - end) % (period ?? 1)) : generation;
  marker.setAttribute("d", at < 0 || at > end ? "" : `M${(100 * at) / end} 0V100`);
}

const canStep = () => cells.length <= MAX_CELLS && generation < MAX_GENERATIONS;
const isAtRest = () => ["dies", "still_life"].includes(fate) && generation >= settles;

function step() {
  if (!canStep()) return;
  cells = nextGeneration(cells, world);
  generation++;
}

function reset() {
  [cells, generation, pan, zoom] = [start, 0, [0, 0], 1];
  box = world.sides.map((side) => (side && side <= LONGEST_SIDE_SHOWN ? [-2, side + 2] : [Infinity, -Infinity]));
  widenBox();
  aim(1);
}

let request;
function setPlaying(wanted) {
  playing = wanted;
  control("play").textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(request);
  if (playing) request = requestAnimationFrame((now) => tick(now, now));
}

function tick(now, before) {
  owed = Math.min(owed + ((now - before) / 1000) * 2 ** speed, 1 + 2 ** speed / 10);
  const deadline = performance.now() + FRAME_BUDGET;
  for (; owed >= 1 && !isAtRest() && performance.now() < deadline; owed--) step();
  widenBox();
  const goesOn = canStep() && !isAtRest();
  aim(goesOn ? 0.1 : 1);
  draw();
  if (goesOn) request = requestAnimationFrame((next) => tick(next, now));
  else setPlaying(false);
}

function panBy(x, y) {
  pan = [pan[0] + x / (camera[2] * zoom), pan[1] + y / (camera[2] * zoom)];
}

const actions = {
  play() {
    if (isAtRest()) reset();
    setPlaying(!playing);
  },
  step() {
    setPlaying(false);
    step();
    widenBox();
    aim(1);
  },
  reset() {
    setPlaying(false);
    reset();
  },
  in: () => (zoom = Math.min(zoom * 1.5, (4 * LARGEST_CELL) / camera[2])),
  out: () => (zoom /= 1.5),
};
const keys = {
  " ": actions.play,
  "+": actions.in,
  "=": actions.in,
  "-": actions.out,
  ArrowLeft: () => panBy(-40, 0),
  ArrowRight: () => panBy(40, 0),
  ArrowUp: () => panBy(0, -40),
  ArrowDown: () => panBy(0, 40),
};

for (const [name, action] of Object.entries(actions)) {
  control(name)?.addEventListener("click", () => {
    action();
    draw();
  });
}
canvas.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
  draw();
});
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  panBy(-event.movementX, -event.movementY);
  draw();
});
if (control("speed")) {
  control("speed").value = speed;
  control("speed").addEventListener("input", (event) => (speed = event.target.valueAsNumber));
}
document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  const rle = document.getElementById("rle");
  rle.select();
  try {
    await navigator.clipboard.writeText(rle.value);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected: now copy it";
  }
});

reset();
new ResizeObserver(() => {
  aim(1);
  draw();
}).observe(canvas);
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
