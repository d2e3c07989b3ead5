// The census page's search, which hides the objects that do not match.
"use strict";

const rows = [...document.querySelectorAll("[data-code]")].map((row) => ({
  row,
  keys: [row.dataset.code, row.cells[0].textContent].map(keyOf),
}));
const wanted = document.getElementById("wanted");

function filter() {
  const keys = spellingsOf(wanted.value).map(keyOf);
  for (const one of rows) one.row.hidden = !keys.some((key) => one.keys.some((own) => own.includes(key)));
  for (const section of document.querySelectorAll(".totals")) {
    section.hidden = !section.querySelector("[data-code]:not([hidden])");
  }
  const count = rows.filter(({ row }) => !row.hidden).length;
  document.getElementById("found").textContent = wanted.value ? counted(count, "kind") : "";
}

wanted.addEventListener("input", filter);
addEventListener("pageshow", filter);
