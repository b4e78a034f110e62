// A small graph as a column of named boxes. Edges from earlier steps arc on the left, with their lags, and edges within
// a step on the right. Every end of an edge has a place of its own on its box, so no arrowheads merge.

import { sv } from "./dom.js";
import { certaintyLegend, certaintyOf, edgeTip, signLegend, signOf } from "./edges.js";
import { sentences, shorten, widest } from "./format.js";
import { canvas, GREY } from "./style.js";

const PORT_GAP = 11;
const HEAD = 8;

// layOut returns the boxes {name, top, height} and the arcs {edge, side, from, to}, whose ends are heights.
function layOut(names, edges, sideOf) {
  const index = new Map(names.map((name, k) => [name, k]));
  const arcs = edges.map((edge) => ({ edge, side: sideOf(edge) }));
  const ends = arcs.flatMap((arc, k) => [
    { arc, k, end: "from", box: index.get(arc.edge.from), other: index.get(arc.edge.to) },
    { arc, k, end: "to", box: index.get(arc.edge.to), other: index.get(arc.edge.from) },
  ]);
  const byBox = d3.group(ends, (p) => p.box);
  let top = 24;
  const boxes = names.map((name, k) => {
    // Arcs nest, rather than cross, if those to nearer boxes lie nearer to them.
    const way = (p) => Math.sign(p.other - k);
    const ordered = d3.sort(
      byBox.get(k) ?? [],
      way,
      (p) => -p.other,
      (p) => (way(p) > 0 ? -p.k : p.k),
    );
    const sides = d3.groups(ordered, (p) => p.arc.side).map(([, ports]) => ports);
    const height = Math.max(22, 6 + PORT_GAP * (d3.max(sides, (ports) => ports.length) ?? 0));
    for (const ports of sides) {
      for (const [place, p] of ports.entries())
        p.arc[p.end] = top + height / 2 + PORT_GAP * (place - (ports.length - 1) / 2);
    }
    top += height + 8;
    return { name, top: top - height - 8, height };
  });
  return { boxes, arcs, height: top };
}

function drawArc({ edge, side, from, to }, { x, bulge, weight, faded, tip, label }) {
  const { colour } = signOf(edge);
  const start = x + side * HEAD;
  const clockwise = Number(side * (to - from) > 0);
  const path = `M${x} ${from}H${start}A${bulge} ${Math.abs(to - from) / 2} 0 0 ${clockwise} ${start} ${to}`;
  return sv(
    "g",
    { class: "edge", "data-tip": tip, opacity: faded && 0.12, "pointer-events": faded && "none" },
    sv("path", { d: path, fill: "none", stroke: "transparent", "stroke-width": 9 }),
    sv("path", {
      d: edge.undirected ? `${path}H${x}` : path,
      fill: "none",
      stroke: colour,
      "stroke-width": weight,
      "stroke-dasharray": certaintyOf(edge).dash,
    }),
    !edge.undirected && sv("path", { d: `M${x} ${to}L${start} ${to - 4.5}v9z`, fill: colour }),
    label && sv("text", { x: x + 2, y: to + 3.5, "font-size": 10 }, label),
  );
}

// diagram fades the edges that touch none of the found names, if there are any.
export function diagram(width, g, names, edges, found) {
  const lagged = edges.some((e) => e.lag > 0);
  // Without lags, both sides share the edges.
  const sideOf = (e) => ((lagged ? e.lag > 0 : names.indexOf(e.from) > names.indexOf(e.to)) ? -1 : 1);
  const { boxes, arcs, height } = layOut(names, edges, sideOf);
  const labels = shorten(names, 0.42 * width);
  const half = widest(labels) / 2 + 8 + (lagged ? widest(edges.map((e) => String(e.lag))) : 0);
  const middle = width / 2;
  const longest = d3.max(arcs, (arc) => Math.abs(arc.to - arc.from));
  const bulge = d3.scalePow([PORT_GAP, Math.max(longest, 120)], [8, Math.min(middle - half - 14, 190)]).exponent(0.7);
  const weight = d3.scaleSqrt([0, d3.max(g.edges, (e) => e.strength) || 1], [0.9, 4.5]).clamp(true);
  const heading = (x, anchor, text) => sv("text", { x, y: 12, "text-anchor": anchor, "font-weight": "bold" }, text);
  const svg = canvas(width, height);
  if (lagged) svg.append(heading(0, "start", "from earlier steps"), heading(width, "end", "the same step"));
  for (const arc of arcs) {
    svg.append(
      drawArc(arc, {
        x: middle + arc.side * half,
        bulge: bulge(Math.abs(arc.to - arc.from)),
        weight: weight(arc.edge.strength),
        faded: found.length > 0 && !found.includes(arc.edge.from) && !found.includes(arc.edge.to),
        tip: edgeTip(arc.edge, g),
        label: arc.edge.lag > 0 && String(arc.edge.lag),
      }),
    );
  }
  for (const [k, box] of boxes.entries()) {
    const marked = found.includes(box.name);
    svg.append(
      sv(
        "g",
        { class: "node", "data-tip": box.name },
        sv("rect", {
          x: middle - half,
          y: box.top,
          width: 2 * half,
          height: box.height,
          rx: 4,
          fill: marked ? "#f0c000" : GREY,
          "fill-opacity": marked ? 0.4 : 0.16,
        }),
        sv(
          "text",
          { x: middle, y: box.top + box.height / 2 + 4, "text-anchor": "middle", "font-weight": marked && "bold" },
          labels[k],
        ),
      ),
    );
  }
  return {
    svg,
    legend: [...signLegend(edges, "line"), ...certaintyLegend(edges)],
    caption: sentences(
      "Wider is stronger.",
      lagged && "The number at an arrowhead is its lag.",
      edges.some((e) => e.undirected) && "An edge without an arrowhead has no known direction.",
    ),
  };
}
