// A figure is a drawing with its controls, its legend, its caption, a table of its numbers, and buttons that save it.

import { button, el, slug } from "./dom.js";
import { count, sentences } from "./format.js";
import { saveCSV, saveSVG } from "./save.js";
import { swatch } from "./style.js";
import { fitTables, MOST_PRINTED, table } from "./table.js";

// The ways to share the width between a drawing and its table, the most wanted first.
const SPLITS = ["1fr 1fr", "2fr 3fr", "1fr"];

const redraws = [];

export function drawAll() {
  for (const redraw of redraws) redraw();
  fitTables();
}

// preparePrint opens the short tables and shows more of the long ones, until the page is printed.
export function preparePrint() {
  const expand = (selector) => [...document.querySelectorAll(selector)].map((node) => node.expand());
  const undoings = [...expand("figure details"), ...expand(".table")];
  addEventListener(
    "afterprint",
    () => {
      for (const undo of undoings) undo();
    },
    { once: true },
  );
}

// numbers is the table of a figure, which is built when it is opened.
function numbers(open) {
  const summary = el("summary");
  const node = el("details", { open: open && "" }, summary);
  let drawn;
  let stale = true;
  function build() {
    if (!node.open || !stale) return;
    stale = false;
    node.querySelector(".table")?.remove();
    node.append(table(drawn.header ?? [], drawn.rows ?? []));
    fitTables(node);
  }
  node.addEventListener("toggle", build);
  node.expand = () => {
    const before = node.open;
    node.open = before || drawn.rows?.length <= MOST_PRINTED;
    build();
    return () => node.toggleAttribute("open", before);
  };
  node.update = (latest) => {
    drawn = latest;
    stale = true;
    node.hidden = !drawn.rows?.length;
    summary.textContent = `Table of ${count(drawn.rows?.length ?? 0, "row")}`;
    build();
  };
  return node;
}

// figure adds itself to parent. draw gets the width, and returns {svg, legend, caption, header, rows}. It runs again
// when one of the figure's controls changes, or one of those that it watches. With beside, the table stands open next
// to the drawing.
export function figure(parent, { title, caption, controls = [], watch = [], wide, beside }, draw) {
  const last = parent.lastElementChild;
  const grid = last.matches(".figures") ? last : parent.appendChild(el("div", { class: "figures" }));
  const drawing = el("div", { class: "plot" });
  const legend = el("div", { class: "legend" });
  const words = el("span");
  const details = numbers(beside);
  const selections = () => [...watch, ...controls].map((control) => control.selection).filter(Boolean);
  let drawn;
  const footer = el(
    "figcaption",
    {},
    words,
    el(
      "span",
      { class: "saving" },
      button("Save SVG", () => drawn.svg && saveSVG(title, selections(), drawn)),
      button("Save CSV", () => saveCSV(title, selections(), drawn)),
    ),
  );
  const body = el("div", { class: beside && "beside" }, el("div", {}, legend, drawing, footer), el("div", {}, details));
  grid.append(
    el(
      "figure",
      { class: (wide || beside) && "wide", id: slug(title) },
      el("h3", {}, title),
      el(
        "div",
        { class: "controls" },
        controls.map((control) => control.node),
      ),
      body,
    ),
  );

  // fillIn reports whether the drawing and the table both fit.
  function fillIn() {
    drawn = draw(Math.max(drawing.clientWidth, 280));
    drawn.svg?.setAttribute("role", "img");
    drawn.svg?.setAttribute("aria-label", [title, ...selections()].join("; "));
    drawing.replaceChildren(drawn.svg ?? "");
    legend.replaceChildren(...(drawn.legend ?? []).map((item) => el("span", {}, swatch(item), item.name)));
    const scrolls = drawing.scrollWidth > drawing.clientWidth + 1;
    drawing.tabIndex = scrolls ? 0 : -1;
    words.textContent = sentences(scrolls && "Scroll sideways for the rest.", drawn.caption, caption);
    details.update(drawn);
    return !scrolls && !details.querySelector(".stacked");
  }

  function redraw() {
    for (const columns of beside && body.clientWidth > 900 ? SPLITS : SPLITS.slice(-1)) {
      body.style.gridTemplateColumns = columns;
      if (fillIn()) return;
    }
  }
  for (const control of [...controls, ...watch]) control.node.addEventListener("input", redraw);
  redraws.push(redraw);
}
