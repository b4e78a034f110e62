// The graph, rolled up, as slices and as a matrix. A search narrows every view to
// the variables whose names match, and their neighbours.

function edgeTip(e, spectral) {
  return [
    `${e.from} ${e.undirected ? "—" : "→"} ${e.to}`, spectral ? "at any lag" : `lag ${e.lag}`, `strength ${brief(e.strength)} bits per step`,
    e.confidence !== undefined && `confidence ${percent(e.confidence, 0)}`, e.q !== undefined && `false discovery rate ${brief(e.q)}`,
    e.family && `copula ${e.family}`, e.undirected && "the data cannot tell its direction",
  ].filter(Boolean).join("\n");
}

function rolledUp(width, g, kept) {
  const svg = new DOMParser().parseFromString(g.svg, "image/svg+xml").documentElement;
  const size = Math.min(width, g.names.length > 60 ? 1100 : 560);
  fill(svg, { width: size, height: size + 20, role: "img", "aria-label": "the graph" }, []);
  svg.querySelectorAll(".edge").forEach((path, k) => {
    path.replaceChildren();
    fill(path, { class: "edge mark", "data-tip": edgeTip(g.edges[k], g.note), opacity: kept.edges.includes(g.edges[k]) ? 0.75 : 0.04 }, []);
  });
  for (const node of svg.querySelectorAll(".node")) {
    fill(node, { "data-tip": node.dataset.name, opacity: kept.names.includes(node.dataset.name) ? 1 : 0.2 }, []);
  }
  return svg;
}

function twoSlices(width, g, { names, edges }) {
  const step = Math.max(14, Math.min(56, 400 / names.length));
  width = Math.min(width, 720);
  const margin = Math.min(width * 0.2, 16 + 6.8 * most(names.map((name) => name.length)));
  const [past, now] = [margin, width - margin - width * 0.2];
  const svg = canvas(width, 44 + step * names.length, "the graph in two slices");
  const y = new Map(names.map((name, k) => [name, 34 + step * (k + 0.3)]));
  const strongest = most(g.edges.map((e) => e.strength)) || 1;
  svg.append(
    sv("defs", {}, sv("marker", { id: "head", viewBox: "0 0 10 10", refX: 8, refY: 5, markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse", orient: "auto" }, sv("path", { d: "M0 1L10 5L0 9z", fill: "#333" }))),
    text(past, 14, "earlier", { "text-anchor": "middle", "font-weight": "bold" }), text(now, 14, "now", { "text-anchor": "middle", "font-weight": "bold" }),
  );
  for (const e of edges) {
    const [from, to] = [y.get(e.from), y.get(e.to)];
    const bulge = now + 14 + Math.min(Math.abs(to - from) * 0.5, width * 0.22);
    const path = e.lag ? `M${past + 5} ${from}Q${(past + now) / 2} ${(from + to) / 2 - 7 * Math.min(e.lag - 1, 3)} ${now - 7} ${to}` : `M${now + 5} ${from}C${bulge} ${from} ${bulge} ${to} ${now + 7} ${to}`;
    svg.append(sv("path", {
      class: "edge mark", d: path, fill: "none", opacity: 0.75, stroke: COLOURS[e.lag ? 1 : 0], "stroke-dasharray": e.lag ? "5 3" : null,
      "stroke-width": 0.6 + 3.4 * Math.sqrt(e.strength / strongest), "marker-end": e.undirected ? null : "url(#head)", "data-tip": edgeTip(e),
    }));
  }
  for (const [name, at] of y) {
    const label = clip(name, Math.floor(margin / 6.6));
    svg.append(sv("g", { class: "node", "data-tip": name }, [past, now].map((x) => sv("circle", { cx: x, cy: at, r: 4.5, fill: "#333" })),
      text(past - 10, at + 4, label, { "text-anchor": "end" }), text(width - 2, at + 4, label, { "text-anchor": "end" })));
  }
  return svg;
}

function edgeMatrix(width, g, { names, edges }) {
  const index = new Map(names.map((name, k) => [name, k]));
  const strongest = most(g.edges.map((e) => e.strength)) || 1;
  const cells = [...Map.groupBy(edges, (e) => index.get(e.to) * names.length + index.get(e.from)).values()].map((all) => ({
    row: index.get(all[0].to), column: index.get(all[0].from), value: sum(all.map((e) => e.strength)), tip: all.map((e) => edgeTip(e, g.note)).join("\n\n"),
  }));
  const shade = (value) => 0.25 + 0.75 * Math.min(Math.sqrt(value / strongest), 1);
  return heatmap(width, { rows: names, columns: names, cells, rowTitle: "child", columnTitle: "parent", valueTitle: "strength", shade }).svg;
}

// network draws the graph that current returns, which may be none.
function network(part, current, watch = []) {
  const views = { "rolled up": rolledUp, "two slices": twoSlices, matrix: edgeMatrix };
  if (current()?.note) delete views["two slices"];
  const [names, size] = [Object.keys(views), current()?.names.length];
  const [view, search] = [choice("view", names, size > 60 ? names.length - 1 : size <= 12 ? names.length - 2 : 0), searchBox("find")];
  figure(part, { title: "Network", wide: true, controls: [view, search], watch }, (width) => {
    const g = current();
    if (!g) return { svg: canvas(width, 1, "no graph"), rows: [], caption: "This model is dense: every variable depends on all others." };
    const matches = (name) => name.toLowerCase().includes(search.value);
    const edges = g.edges.filter((e) => matches(e.from) || matches(e.to));
    const joined = new Set(edges.flatMap((e) => [e.from, e.to]));
    const kept = { edges, names: g.names.filter((name) => matches(name) || joined.has(name)) };
    const draw = names[view.value] === "rolled up" && !g.svg ? edgeMatrix : views[names[view.value]];
    const hubs = [...Map.groupBy(edges, (e) => e.from)].sort((a, b) => b[1].length - a[1].length).slice(0, 6).map(([name, out]) => `${name} (${out.length})`);
    const hint = (draw === edgeMatrix ? "Darker is stronger, and closely joined variables lie together." : "Wider is stronger." + (draw === twoSlices ? " No arrow: direction unknown." : "")) +
      (kept.names.length > 60 ? ` Most children: ${hubs.join(", ")}. Find a name to see its neighbours.` : "");
    return {
      svg: kept.names.length ? draw(width, g, kept) : canvas(width, 1, "no match"),
      rows: [["from", "to", "lag", "strength", "undirected", "family", "confidence", "q"], ...edges.map((e) => [e.from, e.to, e.lag, e.strength, !!e.undirected, e.family, e.confidence, e.q])],
      caption: `${edges.length} of ${g.edges.length} edges, among ${kept.names.length} variables. ${hint} Point at an edge for its numbers.` + (g.note ? ` Note: ${g.note}.` : ""),
    };
  });
}
