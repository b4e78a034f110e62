// A graph beside the table of its edges. A small one is a diagram, a larger one a matrix, and the largest a matrix of
// named blocks to zoom into. One with positions is a map first.
// A search marks its place in every view, and narrows the table.

import { choice, finder } from "./controls.js";
import { diagram } from "./diagram.js";
import { certaintyOf, edgeTable, edgeTip, signLegend, signOf } from "./edges.js";
import { figure } from "./figure.js";
import { count, known, listed, sentences, unique } from "./format.js";
import { placeMap } from "./map.js";
import { heatmap, matrix, ramp } from "./matrix.js";
import { GREEN, GREY } from "./style.js";

const MOST_IN_DIAGRAM = 12;
const MOST_AROUND = 60;
const AROUND = "around what is found";

const touching = (edges, names) => edges.filter((e) => names.includes(e.from) || names.includes(e.to));
const among = (edges, names) => edges.filter((e) => names.includes(e.from) && names.includes(e.to));

// cellsOf gathers edges by the places of their two ends.
function cellsOf(edges, placeOf) {
  const both = edges.flatMap((e) => [[e.to, e.from, e], ...(e.undirected ? [[e.from, e.to, e]] : [])]);
  return d3
    .flatGroup(
      both,
      ([to]) => placeOf(to),
      ([, from]) => placeOf(from),
    )
    .map(([row, column, all]) => ({ row, column, edges: unique(all.map(([, , e]) => e)) }));
}

function edgeMatrix(width, g, names, edges, found) {
  const { opacity, legend } = ramp([0, d3.max(edges, (e) => e.strength) || 1], {
    name: g.measure,
    colour: edges.some((e) => known(e.weight)) ? GREY : GREEN,
    exponent: 0.5,
    format: d3.format(".2~r"),
  });
  const lagged = edges.some((e) => e.lag > 0);
  const cells = cellsOf(edges, (name) => names.indexOf(name)).map((cell) => {
    const strongest = d3.greatest(cell.edges, (e) => e.strength);
    return {
      ...cell,
      colour: signOf(strongest).colour,
      opacity: opacity(strongest.strength),
      size: certaintyOf(strongest).size,
      text: `${strongest.lag || ""}${cell.edges.length > 1 ? "+" : ""}`,
      tip: cell.edges.map((e) => edgeTip(e, g)).join("\n\n"),
    };
  });
  const marked = found.map((name) => names.indexOf(name)).filter((k) => k >= 0);
  return {
    svg: matrix(width, { rows: names, columns: names, cells, rowTitle: "to", columnTitle: "from", marked }),
    legend: [...signLegend(edges, "band"), ...legend],
    caption: sentences(
      lagged && "A cell shows a pair's strongest edge and its lag, if it has one, with + if there are more.",
      edges.some((e) => known(e.confidence)) &&
        "A smaller square has a confidence under 80%, and the smallest under 50%.",
      edges.some((e) => e.undirected) && "An edge without a known direction is on both sides of the diagonal.",
    ),
  };
}

// blockOf returns the function that gives the position of a name's block.
export function blockOf(blocks) {
  const places = new Map(blocks.flatMap((block, k) => block.members.map((name) => [name, k])));
  return (name) => places.get(name);
}

function blockMatrix(width, g, found, onPick) {
  const names = g.blocks.map((block) => block.name);
  const placeOf = blockOf(g.blocks);
  const cells = cellsOf(
    g.edges.filter((e) => e.from !== e.to),
    placeOf,
  ).map((cell) => ({ ...cell, value: cell.edges.length }));
  const { svg, legend } = heatmap(width, {
    rows: names,
    columns: names,
    cells,
    rowTitle: "to",
    columnTitle: "from",
    name: "edges",
    exponent: 0.5,
    format: d3.format(".0f"),
    marked: unique(found.map(placeOf)),
    onPick,
  });
  return {
    svg,
    legend,
    caption: sentences(
      "Closely joined variables form a block, named after its most connected.",
      "Choose a block, or click its row, to zoom in.",
    ),
  };
}

function whereFound(g, search, found) {
  if (!search.value) return "";
  if (!found.length) return `No name matches “${search.value}”.`;
  const block = found.length === 1 && g.blocks?.[blockOf(g.blocks)(found[0])];
  const place = block ? `, in the block of ${block.name}` : "";
  return `Found ${listed(found)}${place}; the table lists ${found.length > 1 ? "their" : "its"} edges.`;
}

// network draws the graph that current returns, which may be none. A graph has names and edges, the measure that their
// strength is in, perhaps blocks, and what explains it. It is timeless if its edges hold at any lag.
export function network(part, current, { title = "Network", controls = [], watch = [] }) {
  const zoom = choice("show", []);
  const view = choice("as", []);
  const search = finder();
  figure(part, { title, beside: true, controls: [...controls, zoom, view, search], watch }, (width) => {
    const g = current();
    if (!g) return { caption: "This model has no graph: every variable may depend on all others." };
    const blocks = g.blocks ?? [];
    const found = search.among(g.names);
    zoom.offer([blocks.length ? "all blocks" : "all", ...blocks.map((b) => b.name), ...(found.length ? [AROUND] : [])]);
    const block = blocks[zoom.value - 1];
    const listedEdges = found.length ? touching(g.edges, found) : block ? touching(g.edges, block.members) : g.edges;
    let names = block?.members ?? g.names;
    let edges = block ? among(g.edges, names) : g.edges;
    if (zoom.value > blocks.length) {
      const near = unique(d3.sort(listedEdges, (e) => -e.strength).flatMap((e) => [e.from, e.to]));
      const kept = unique([...near, ...found]).slice(0, MOST_AROUND);
      names = g.names.filter((name) => kept.includes(name));
      edges = among(listedEdges, names);
    }
    const overview = blocks.length > 0 && zoom.value === 0;
    const small = names.length <= MOST_IN_DIAGRAM || zoom.value > blocks.length;
    const views = overview ? ["blocks"] : small ? ["diagram", "matrix"] : ["matrix", "diagram of arcs"];
    view.offer(g.positions ? ["map", ...views] : views);
    const draw = { map: placeMap, matrix: edgeMatrix }[view.option] ?? diagram;
    const drawn =
      view.option === "blocks"
        ? blockMatrix(width, g, found, (cell) => zoom.choose(cell.row + 1))
        : draw(width, g, names, edges, found);
    const beyond = block && !found.length ? "; the table adds those to other blocks" : "";
    const size = `${count(edges.length, "edge")} among ${count(names.length, "variable")}${beyond}.`;
    return {
      ...drawn,
      ...edgeTable(listedEdges, g),
      caption: sentences(size, whereFound(g, search, found), drawn.caption, g.explanation),
    };
  });
}
