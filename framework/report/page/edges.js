// How an edge is shown: its sign by colour, its strength by width or shade, and its confidence by dashes or size.

import { brief, fixed, known, percent, pValue, unique } from "./format.js";
import { BLUE, GREEN, ORANGE } from "./style.js";
import { shown } from "./table.js";

const SIGNS = [
  { name: "positive", colour: ORANGE, has: (e) => e.weight > 0 },
  { name: "negative", colour: BLUE, has: (e) => e.weight < 0 },
  { name: "no sign", colour: GREEN, has: () => true },
];

const CERTAINTIES = [
  { name: "confidence 80% or more", dash: null, size: 1, has: (e) => (e.confidence ?? 1) >= 0.8 },
  { name: "confidence 50 to 80%", dash: "7 3", size: 0.7, has: (e) => e.confidence >= 0.5 },
  { name: "confidence under 50%", dash: "2 4", size: 0.42, has: () => true },
];

export const signOf = (e) => SIGNS.find((sign) => sign.has(e));
export const certaintyOf = (e) => CERTAINTIES.find((certainty) => certainty.has(e));

export function signLegend(edges, kind) {
  if (!edges.some((e) => known(e.weight))) return [];
  return SIGNS.filter((sign) => edges.some((e) => signOf(e) === sign)).map((sign) => ({ ...sign, kind }));
}

export const certaintyLegend = (edges) =>
  edges.some((e) => known(e.confidence))
    ? CERTAINTIES.map((c) => ({ ...c, kind: "line", colour: "currentColor", weight: 1.5 }))
    : [];

export const edgeName = (e) => `${e.from} ${e.undirected ? "—" : "→"} ${e.to}`;

export function edgeTip(e, g) {
  return [
    edgeName(e),
    g.timeless ? "at any lag" : `lag ${e.lag}`,
    known(e.weight) && `weight ${fixed(e.weight)}`,
    `${g.measure} ${brief(e.strength)}`,
    known(e.confidence) && `confidence ${percent(e.confidence, 0)}`,
    known(e.direction_confidence) && `in this direction ${percent(e.direction_confidence, 0)}`,
    known(e.q) && `false discovery rate ${brief(e.q)}`,
    e.family && `copula ${e.family}`,
    e.undirected && "no direction can be told",
  ]
    .filter(Boolean)
    .join("\n");
}

// edgeTable lists edges, the strongest first. The copula is named only where the edges differ in it.
export function edgeTable(edges, g) {
  const mixed = unique(g.edges.map((e) => e.family)).length > 1;
  const share = (x) => shown(x, percent(x, 0));
  return {
    header: ["from", "link", "to", "lag", "weight", g.measure, "confidence", "direction", "p", "q", "copula"],
    rows: d3
      .sort(edges, (e) => -e.strength)
      .map((e) => [
        e.from,
        e.undirected ? shown("undirected", "—") : shown("directed", "→"),
        e.to,
        g.timeless ? null : e.lag,
        shown(e.weight, fixed(e.weight)),
        shown(e.strength, fixed(e.strength, 3)),
        share(e.confidence),
        share(e.direction_confidence),
        shown(e.p, pValue(e.p)),
        shown(e.q, pValue(e.q)),
        mixed ? e.family : null,
      ]),
  };
}
