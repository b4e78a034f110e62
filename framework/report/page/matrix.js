// Matrices of named rows and columns. One that is too wide for its place scrolls, and keeps its names.

import { brief, shorten, widest } from "./format.js";
import { BLUE, plot } from "./style.js";

const SMALLEST_CELL = 12;
const FAINTEST = 0.14;

// ramp shades the values of a range. It returns the opacity of a value, and the legend that explains it.
export function ramp([low, high], { name, colour = BLUE, exponent = 1, format = brief }) {
  const opacity = d3.scalePow([low, high], [FAINTEST, 1]).exponent(exponent).clamp(true);
  const samples = d3.range(5).map((k) => opacity.invert(FAINTEST + ((1 - FAINTEST) * k) / 4));
  const legend = d3.groups(samples, format).map(([text, values], k) => ({
    name: k ? text : `${name} ${text}`,
    kind: "band",
    colour,
    opacity: opacity(d3.mean(values)),
  }));
  return { opacity, legend };
}

// matrix draws cells {row, column, colour, opacity, tip}, perhaps with a text and a size below 1. Only given cells are
// drawn. marked has the positions of the rows and columns to point out, and onPick is called with a clicked cell.
export function matrix(width, { rows, columns, cells, rowTitle, columnTitle, marked = [], onPick, largest = 34 }) {
  const rowLabels = shorten(rows, Math.max(0.36 * width, 110));
  const columnLabels = shorten(columns, 150);
  const left = 26 + widest(rowLabels);
  const size = Math.max(SMALLEST_CELL, Math.min(Math.floor((width - left - 2) / columns.length), largest));
  const level = widest(columnLabels) < size - 4;
  const top = 28 + (level ? 12 : widest(columnLabels));
  const edge = (field, side) => (cell) => cell[field] + (side * (cell.size ?? 1)) / 2;
  const lines = (names) => d3.range(-0.5, names.length);
  const weight = (k) => (marked.includes(k) ? "bold" : "normal");
  const labels = (names, options) =>
    d3
      .groups(d3.range(names.length), weight)
      .map(([fontWeight, some]) => Plot.text(some, { text: (k) => names[k], fontWeight, ...options }));
  // Lines frame what is marked, since a tint would change the colours of its cells.
  const frame = marked.flatMap((k) => [k - 0.5, k + 0.5]);
  const svg = plot(
    {
      width: Math.ceil(Math.max(left + size * columns.length + 2, left + widest([columnTitle]))),
      height: Math.ceil(top + size * rows.length + 2),
      marginLeft: left,
      marginRight: Math.max(2, widest([columnTitle]) - size * columns.length),
      marginTop: top,
      marginBottom: 2,
      x: { type: "linear", domain: [-0.5, columns.length - 0.5], axis: null },
      y: { type: "linear", domain: [rows.length - 0.5, -0.5], axis: null },
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        Plot.ruleX(lines(columns), { strokeOpacity: 0.1 }),
        Plot.ruleY(lines(rows), { strokeOpacity: 0.1 }),
        Plot.rect(cells, {
          x1: edge("column", -1),
          x2: edge("column", 1),
          y1: edge("row", -1),
          y2: edge("row", 1),
          fill: (cell) => cell.colour ?? BLUE,
          fillOpacity: "opacity",
        }),
        Plot.ruleX(frame),
        Plot.ruleY(frame),
        Plot.text(
          cells.filter((cell) => cell.text && 0.85 * widest([cell.text]) < size),
          { x: "column", y: "row", text: (cell) => cell.text, fontSize: 10 },
        ),
        labels(rowLabels, { y: (k) => k, frameAnchor: "left", textAnchor: "end", dx: -5 }),
        labels(columnLabels, {
          x: (k) => k,
          frameAnchor: "top",
          ...(level ? { dy: -16 } : { dy: -5, rotate: -90, textAnchor: "start", lineAnchor: "middle" }),
        }),
        Plot.text([columnTitle], { frameAnchor: "top-left", dy: 2 - top, fontWeight: "bold" }),
        Plot.text([rowTitle], {
          frameAnchor: "top-left",
          dx: 2 - left,
          rotate: -90,
          textAnchor: "end",
          fontWeight: "bold",
        }),
        Plot.dot(
          cells,
          Plot.pointer({ x: "column", y: "row", symbol: "square", r: 0.56 * size, maxRadius: 0.7 * size }),
        ),
      ],
    },
    (cell) => cell.tip,
  );
  if (onPick) svg.addEventListener("click", () => svg.value && onPick(svg.value));
  return svg;
}

// heatmap shades cells {row, column, value} by their values, and gives the scale and the table.
export function heatmap(width, { cells, name, range, exponent, numbers, format = d3.format(".3~r"), ...frame }) {
  const { opacity, legend } = ramp(range ?? d3.extent(cells, (cell) => cell.value), { name, exponent, format });
  const header = [frame.rowTitle, frame.columnTitle, name];
  const row = (cell) => [frame.rows[cell.row], frame.columns[cell.column], cell.value];
  const drawn = cells.map((cell) => ({
    ...cell,
    opacity: opacity(cell.value),
    text: numbers && format(cell.value),
    tip: row(cell)
      .map((value, j) => `${header[j]}: ${j < 2 ? value : brief(value)}`)
      .join("\n"),
  }));
  return {
    svg: matrix(width, { ...frame, cells: drawn, largest: numbers ? 56 : 30 }),
    legend,
    header,
    rows: cells.map(row),
  };
}
