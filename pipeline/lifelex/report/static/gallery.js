// Search, filters and sorting. Their state is kept in the address, so that it can be linked to.
"use strict";

const PAGE = 120;
const FILTERS = ["fate", "period", "speed", "verdict"];

const { cards, fates } = JSON.parse(document.getElementById("data").textContent);
const fateNames = new Map(fates);
const form = document.getElementById("filters");
const list = document.getElementById("cards");
const more = document.getElementById("more");
const collator = new Intl.Collator("en", { numeric: true });
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const valuesOf = (card, filter) => [card[filter] ?? []].flat().map(String);
let matches = [];

function fillFilter(filter) {
  const present = new Set(cards.flatMap((card) => valuesOf(card, filter)));
  const values =
    filter === "fate"
      ? [...fateNames.keys()].filter((fate) => present.has(fate))
      : [...present].sort(collator.compare);
  for (const value of values) {
    form[filter].add(new Option(fateNames.get(value) ?? value.replace("_", " "), value));
  }
  form[filter].parentElement.hidden = !values.length;
}

// 0 for the very name, then names that begin with the query or hold it, then any other text.
function distance(card, query) {
  const title = card.title.toLowerCase();
  const rank = [title === query, title.startsWith(query), title.includes(query)].indexOf(true);
  if (rank >= 0) return rank;
  const text = `${title} ${card.text.toLowerCase()}`;
  return query.split(/\s+/).every((word) => text.includes(word)) ? 3 : Infinity;
}

function comparison(sort) {
  if (sort === "title") return (a, b) => collator.compare(a.title, b.title);
  const key = sort.replace("-", "") || "distance";
  const sign = sort.startsWith("-") ? -1 : 1;
  return (a, b) => (key in b) - (key in a) || sign * (a[key] - b[key]) || 0;
}

function element(card) {
  const item = document.getElementById("card").content.cloneNode(true);
  item.querySelector("a").href = `patterns/${card.slug}.html`;
  if (card.hasPicture) {
    const picture = Object.assign(new Image(), { loading: "lazy", alt: "" });
    picture.src = `patterns/${card.slug}.png`;
    item.querySelector(".thumbnail").append(picture);
  } else {
    item.querySelector(".thumbnail").textContent = card.text.slice(0, 200);
  }
  item.querySelector("strong").textContent = card.title;
  item.querySelector(".badge").textContent = fateNames.get(card.fate);
  item.querySelector(".badge").classList.add(card.fate);
  item.querySelector(".note").textContent = [
    "population" in card && counted(card.population, "cell"),
    card.period > 1 && `p${card.period}`,
    card.speed?.split(" ")[0],
    card.settles && `settles at ${card.settles.toLocaleString("en")}`,
  ]
    .filter(Boolean)
    .join(" · ");
  return item;
}

function showMore() {
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(element));
  more.hidden = list.children.length === matches.length;
}

function update() {
  const query = form.q.value.trim().toLowerCase();
  const chosen = FILTERS.filter((filter) => form[filter].value);
  for (const card of cards) card.distance = query ? distance(card, query) : 0;
  matches = cards
    .filter((card) => card.distance < Infinity && (query || chosen.length || card.fate !== "term"))
    .filter((card) => chosen.every((filter) => valuesOf(card, filter).includes(form[filter].value)))
    .sort(comparison(form.sort.value));
  document.getElementById("count").textContent = matches.length
    ? counted(matches.length, "result")
    : "Nothing matches. Try fewer words or filters.";
  list.replaceChildren();
  showMore();
}

function readAddress() {
  const state = new URLSearchParams(location.search);
  for (const name of ["q", "sort", ...FILTERS]) form[name].value = state.get(name) ?? "";
  update();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  update();
  const state = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(state)}`);
});
more.addEventListener("click", () => {
  const first = list.children.length;
  showMore();
  list.children[first].querySelector("a").focus();
});
FILTERS.forEach(fillFilter);
readAddress();
