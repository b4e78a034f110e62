// A graph with its variables at their places, such as cells or stations.

import { sv } from "./dom.js";
import { certaintyLegend, certaintyOf, edgeTip, signLegend, signOf } from "./edges.js";
import { fixed, listed, sentences, shorten, widest } from "./format.js";
import { canvas, GREY } from "./style.js";

const DOT = 4;
const TALLEST = 640;

const towards = ([x, y], [toX, toY], length) => {
  const share = length / (Math.hypot(toX - x, toY - y) || 1);
  return [x + share * (toX - x), y + share * (toY - y)];
};

// drawLink bends an edge aside by its lag, so that those of one pair part.
function drawLink(edge, from, to, { weight, faded, tip }) {
  const { colour } = signOf(edge);
  const side = 0.1 * Math.min(edge.lag, 4);
  const bend = [(from[0] + to[0]) / 2 + side * (to[1] - from[1]), (from[1] + to[1]) / 2 - side * (to[0] - from[0])];
  const point = towards(to, bend, DOT);
  const angle = (Math.atan2(to[1] - bend[1], to[0] - bend[0]) * 180) / Math.PI;
  const path = `M${from}Q${bend} ${edge.undirected ? point : towards(to, bend, DOT + 6)}`;
  return sv(
    "g",
    { class: "edge", "data-tip": tip, opacity: faded ? 0.08 : 0.85, "pointer-events": faded && "none" },
    sv("path", { d: path, fill: "none", stroke: "transparent", "stroke-width": 7 }),
    sv("path", {
      d: path,
      fill: "none",
      stroke: colour,
      "stroke-width": weight,
      "stroke-dasharray": certaintyOf(edge).dash,
    }),
    !edge.undirected &&
      sv("path", { d: "M0 0l-8 -3.5v7z", fill: colour, transform: `translate(${point}) rotate(${angle})` }),
  );
}

// roomyLabels returns the names, the first first, whose labels would not cover one another.
function roomyLabels(names, place, labelOf) {
  const kept = [];
  const covers = (a, b) =>
    Math.abs(place(a)[1] - place(b)[1]) < 13 &&
    Math.abs(place(a)[0] - place(b)[0]) < (widest([labelOf.get(a)]) + widest([labelOf.get(b)])) / 2 + 4;
  for (const name of names) if (!kept.some((other) => covers(name, other))) kept.push(name);
  return kept;
}

// placeMap keeps the frame of all variables, whichever it draws, and fades the edges that touch no found name. If
// the graph has loadings by name, the dots show them.
export function placeMap(width, g, names, edges, found) {
  const mostLabelled = 100;
  const labelOf = new Map(d3.zip(names, shorten(names, 90)));
  const margin = widest([...labelOf.values()]) / 2 + 6;
  const [[, right], [bottom, top]] = d3.transpose(Object.values(g.positions)).map((values) => d3.extent(values));
  const scale = Math.min((width - 2 * margin) / (right || 1), TALLEST / (top - bottom || 1));
  const left = (width - scale * right) / 2;
  const place = (name) => [left + scale * g.positions[name][0], 14 + scale * (top - g.positions[name][1])];
  const links = edges.filter((e) => e.from !== e.to);
  const weight = d3.scaleSqrt([0, d3.max(links, (e) => e.strength) || 1], [0.6, 3.5]).clamp(true);
  const svg = canvas(width, Math.ceil(scale * (top - bottom) + 40));
  for (const edge of d3.sort(links, (e) => e.strength)) {
    const faded = found.length > 0 && !found.includes(edge.from) && !found.includes(edge.to);
    const style = { weight: weight(edge.strength), faded, tip: edgeTip(edge, g) };
    svg.append(drawLink(edge, place(edge.from), place(edge.to), style));
  }
  const wanted = [...names.filter((name) => found.includes(name)), ...(names.length <= mostLabelled ? names : [])];
  const labelled = roomyLabels(wanted, place, labelOf);
  for (const name of names) {
    const marked = found.includes(name);
    const loading = g.loadings?.get(name);
    const dot = loading
      ? { r: 2 + 10 * Math.abs(loading), fill: signOf({ weight: loading }).colour }
      : { r: DOT, fill: marked ? "currentColor" : GREY };
    svg.append(
      sv(
        "g",
        { class: "node", "data-tip": sentences(name, fixed(loading)), transform: `translate(${place(name)})` },
        sv("circle", { ...dot, stroke: "transparent", "stroke-width": 10 }),
        labelled.includes(name) &&
          sv("text", { y: 17, "text-anchor": "middle", "font-weight": marked && "bold" }, labelOf.get(name)),
      ),
    );
  }
  return {
    svg,
    legend: [...signLegend(links, "line"), ...certaintyLegend(links)],
    caption: sentences(
      g.loadings ? "Larger is stronger." : "Wider is stronger.",
      links.some((e) => e.lag > 0) && "A curved edge comes from an earlier step.",
      links.length < edges.length && "A variable's own past is not drawn.",
      g.unplaced && `Without a position, and so in a row beneath: ${listed(g.unplaced)}.`,
    ),
  };
}
