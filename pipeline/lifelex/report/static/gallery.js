// The gallery's filters and cards. The choices are kept in the address, so that they can be linked
// to, and the place is kept in the history, so that Back returns to it.
"use strict";

const PAGE = 120;

const { cards, objectNames } = JSON.parse(document.getElementById("data").textContent);
const [form, list, more, clear] = ["filters", "cards", "more", "clear"].map((id) => document.getElementById(id));
const drawer = form.querySelector("details");
const filters = [...drawer.querySelectorAll("select")];
const labelOf = (code) => (Object.hasOwn(objectNames, code) ? objectNames[code][0] : code);
const allNames = new Map(Object.values(objectNames).map((names) => [names[0], names]));
const search = searcher(cards, labelOf, (label) => allNames.get(label) ?? [label]);
const siteTitle = document.title.replace("Gallery", "");
const collator = new Intl.Collator("en", { numeric: true });
let matches = [];

function comparison(sort) {
  if (!sort) return () => 0;
  if (sort === "title") return (a, b) => collator.compare(a.title, b.title);
  const key = sort.replace("-", "");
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
  const title = item.querySelector("strong");
  for (const piece of card.title.split(/(?<=[_.])/)) title.append(piece, document.createElement("wbr"));
  item.querySelector(".badge").textContent = card.label;
  item.querySelector(".badge").classList.add(card.colour);
  item.querySelector(".note").textContent = card.note;
  item.querySelector(".comment").textContent = card.comment ?? "";
  return item;
}

function showUpTo(count) {
  for (const card of matches.slice(list.children.length, count)) list.append(element(card));
  more.hidden = list.children.length === matches.length;
}

const link = (text, href) => Object.assign(document.createElement("a"), { text, href });
const linkTo = (card) => link(card.title, `patterns/${card.slug}.html`);

// Puts links into one of the status line's remarks, which is hidden if there are none.
function offer(id, links) {
  const remark = document.getElementById(id);
  remark.hidden = !links.length;
  remark.firstElementChild.replaceChildren(...links.flatMap((one, n) => (n ? [", ", one] : [one])));
}

function nameTheList() {
  const inOrder = (search) => [...new URLSearchParams(search)].sort().join();
  const links = [...document.querySelectorAll(".lists a")];
  const open = links.find((one) => inOrder(one.search) === inOrder(address({ q: "" })));
  for (const one of links) one.ariaCurrent = one === open ? "page" : null;
  document.querySelector("h1").textContent = open?.text ?? "Gallery";
  document.title = `${open?.text ?? "Gallery"}${siteTitle}`;
}

function update(shown = PAGE) {
  const query = form.q.value.trim();
  const chosen = filters.filter((filter) => filter.value);
  const found = query ? search(query) : { cards, exact: new Set() };
  const inOrder = comparison(form.sort.value);
  matches = found.cards
    .filter((card) => query || chosen.length || card.has.fate[0] !== "term")
    .filter((card) => chosen.every(({ name, value }) => card.has[name]?.includes(value)))
    .sort((a, b) => found.exact.has(b) - found.exact.has(a) || inOrder(a, b));
  const nothing = found.suggestion ? "Nothing matches exactly." : "Nothing matches. Try fewer words or filters.";
  document.getElementById("count").textContent =
    matches.length && !found.isGuess ? counted(matches.length, "result") : nothing;
  offer("suggestion", found.suggestion ? [link(found.suggestion, address({ q: found.suggestion }))] : []);
  const best = query && !found.isGuess && found.cards[0];
  offer("hidden", best && !matches.includes(best) ? [linkTo(best)] : []);
  offer("others", cards.filter((card) => card.alsoUnder?.includes(form.category.value)).map(linkTo));
  nameTheList();
  drawer.firstElementChild.textContent = chosen.length ? `Filters: ${chosen.length} chosen` : "Filters";
  clear.hidden = !query && !chosen.length && !form.sort.value;
  list.replaceChildren();
  showUpTo(shown);
}

function address(others) {
  const state = { ...Object.fromEntries(new FormData(form)), ...others };
  return `?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

function remember(focused) {
  const state = { card: [...list.children].indexOf(focused?.closest("li")), isOpen: drawer.open };
  history.replaceState(state, "", address({ shown: list.children.length > PAGE && list.children.length }));
}

// A choice that no card has is still a choice, and finds nothing.
function restore() {
  const state = new URLSearchParams(location.search);
  for (const filter of filters) {
    const value = labelOf(state.get(filter.name) ?? "");
    if (![...filter.options].some((option) => option.value === value)) filter.add(new Option(value, value));
    filter.value = value;
    filter.parentElement.hidden &&= !value;
  }
  for (const name of ["q", "sort"]) form[name].value = state.get(name) ?? "";
  form.sort.value ||= "";
  drawer.open = history.state?.isOpen ?? matchMedia("(width >= 50em) and (height >= 40em)").matches;
  update(Math.max(Number(state.get("shown")) || 0, PAGE));
}

function changed() {
  update();
  remember();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", changed);
clear.addEventListener("click", () => {
  for (const control of [form.q, form.sort, ...filters]) control.value = "";
  changed();
  drawer.firstElementChild.focus();
});
more.addEventListener("click", () => {
  const first = list.children.length;
  showUpTo(first + PAGE);
  remember(list.children[first]);
  list.children[first].querySelector("a").focus();
});
// Not every browser gives a link the focus when it is clicked.
for (const kind of ["focusin", "click"]) list.addEventListener(kind, ({ target }) => remember(target));
form.addEventListener("focusin", () => remember());
drawer.addEventListener("toggle", () => history.replaceState({ ...history.state, isOpen: drawer.open }, ""));
addEventListener("popstate", restore); // as after the skip link
addEventListener("pageshow", () => {
  list.children[history.state?.card]?.querySelector("a").focus({ preventScroll: true });
});
restore();
