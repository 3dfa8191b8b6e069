"use strict";
const dialog = document.querySelector("dialog");

function show(cell) {
  const program = cell.parentElement.cells[0].lastElementChild.textContent;
  const name = cell.closest("table").tHead.lastElementChild.cells[cell.cellIndex].title;
  const fragments = cell.firstElementChild?.value.split(" ") ?? [];
  document.getElementById("opened").textContent = `${cell.classList[0]} · ${program} · ${name}`;
  document.getElementById("usage").textContent = cell.title;
  document
    .getElementById("evidence")
    .replaceChildren(...fragments.map((index) => document.getElementById(`f${index}`).content.cloneNode(true)));
  if (!dialog.open) dialog.showModal();
}

// `#p1-2-3` is the third case of the second program of the first problem.
function follow(hash) {
  const [, problem, row, column] = /^(#p\d+)-([1-9]\d*)-([1-9]\d*)$/.exec(hash) ?? [];
  const cell = problem && document.querySelector(`${problem} .matrix tbody`)?.rows[row - 1]?.cells[column];
  if (cell) (cell.firstElementChild ?? cell).click();
  return Boolean(cell);
}

document.addEventListener("click", (event) => {
  const cell = event.target.closest(".matrix tbody td");
  if (cell) show(cell);
  else if (event.target === dialog) dialog.close();
  else if (event.target.hash && follow(event.target.hash)) event.preventDefault();
});
document.addEventListener("change", ({ target }) => {
  const section = target.closest("section");
  section.classList.toggle("narrowed", target.checked);
  for (const group of section.querySelectorAll(".groups th")) group.colSpan = group.dataset[target.checked ? "failed" : "all"];
});
window.addEventListener("hashchange", () => follow(location.hash));
follow(location.hash);
