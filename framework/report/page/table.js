// Tables that sort by any column. A cell is text, a number, or what shown returns.

import { button, el } from "./dom.js";
import { brief, count, fixed } from "./format.js";

const FIRST_ROWS = 15;
const MORE_ROWS = 500;

// Of a longer table, no more is printed than this, or than the reader has shown.
export const MOST_PRINTED = 60;

// shown is a cell that sorts and is saved as value, and reads as text.
export const shown = (value, text) => ({ value, text });

export const rawCell = (cell) => (cell?.text === undefined ? cell : cell.value);

// columnFormat gives the plain numbers of a column the same decimals, unless they span too many orders of magnitude.
function columnFormat(cells) {
  const sizes = cells.filter((cell) => typeof cell === "number" && cell !== 0).map(Math.abs);
  const typical = d3.quantile(sizes, 0.9);
  const alike = typical >= 1e-3 && d3.min(sizes) > typical / 1e3 && !sizes.every(Number.isInteger);
  const format = alike ? (x) => fixed(x, Math.max(2, 2 - Math.floor(Math.log10(typical)))) : brief;
  return (cell) => cell?.text ?? (typeof cell === "number" ? format(cell) : String(cell ?? ""));
}

// fitTables stacks the rows of each table that is too wide for its place.
export function fitTables(within = document) {
  for (const node of within.querySelectorAll("table")) {
    node.classList.remove("stacked");
    node.classList.toggle("stacked", node.offsetWidth > node.parentNode.clientWidth);
  }
}

// table leaves out the columns that are empty. Its expand shows the rows to print, and returns what undoes that.
export function table(header, rows) {
  const texts = header.map((_, j) => columnFormat(rows.map((row) => row[j])));
  const columns = d3.range(header.length).filter((j) => rows.some((row) => texts[j](row[j]) !== ""));
  const classes = header.map((_, j) => (rows.some((row) => typeof rawCell(row[j]) === "string") ? "text" : null));
  const body = el("tbody");
  let order = rows;
  let limit = rows.length <= 2 * FIRST_ROWS ? rows.length : FIRST_ROWS;
  const extent = el("span");
  const more = el("p", { class: "note" }, extent, button("Show more", showMore, { class: "more" }));

  // The keyboard goes on from the first new row, since the button may be gone.
  function showMore() {
    const firstNew = limit;
    show(limit + MORE_ROWS);
    body.children[firstNew].tabIndex = -1;
    body.children[firstNew].focus();
  }

  function show(most) {
    limit = most;
    const cell = (row, j) =>
      el("td", { class: classes[j], "data-name": header[j] }, texts[j](row[j]) && el("span", {}, texts[j](row[j])));
    body.replaceChildren();
    for (const row of order.slice(0, limit))
      body.append(
        el(
          "tr",
          {},
          columns.map((j) => cell(row, j)),
        ),
      );
    more.hidden = limit >= rows.length;
    extent.textContent = `The first ${limit} of ${count(rows.length, "row")}.`;
    if (body.isConnected) fitTables(node);
  }

  function sortBy(j, heading) {
    const was = heading.getAttribute("aria-sort") ?? (classes[j] ? "descending" : "ascending");
    const direction = was === "ascending" ? "descending" : "ascending";
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction);
    const key = (row) => rawCell(row[j]) ?? undefined; // d3 puts the undefined last
    order = d3.sort(rows, (a, b) => d3[direction](key(a), key(b)));
    show(limit);
  }

  const headings = columns.map((j) => {
    const heading = el(
      "th",
      { scope: "col", class: classes[j], "data-name": header[j] },
      button(header[j], () => sortBy(j, heading)),
    );
    return heading;
  });
  const node = el("div", { class: "table" }, el("table", {}, el("thead", {}, el("tr", {}, headings)), body), more);
  node.expand = () => {
    const before = limit;
    show(Math.max(limit, MOST_PRINTED));
    return () => show(before);
  };
  show(limit);
  return node;
}
