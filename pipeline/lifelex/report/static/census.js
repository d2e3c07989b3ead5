// The census page's search, which hides the objects that do not match. It is kept in the address.
"use strict";

const rows = [...document.querySelectorAll("[data-code]")].map((row) => ({
  row,
  keys: [row.dataset.code, row.cells[0].textContent, ...(row.dataset.aliases?.split("|") ?? [])].map(keyOf),
}));
const wanted = document.getElementById("wanted");

function filter() {
  const keys = [wanted.value, ...singularsOf(wanted.value.trim().toLowerCase())].flatMap(spellingsOf).map(keyOf);
  for (const one of rows) one.row.hidden = !keys.some((key) => one.keys.some((own) => own.includes(key)));
  for (const section of document.querySelectorAll(".totals")) {
    section.hidden = !section.querySelector("[data-code]:not([hidden])");
  }
  const count = rows.filter(({ row }) => !row.hidden).length;
  document.getElementById("found").textContent = wanted.value ? counted(count, "kind") : "";
}

wanted.value = new URLSearchParams(location.search).get("q") ?? "";
wanted.addEventListener("input", () => {
  filter();
  history.replaceState(null, "", wanted.value ? `?${new URLSearchParams({ q: wanted.value })}` : location.pathname);
});
addEventListener("pageshow", filter);
