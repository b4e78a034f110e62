// Spectra, coherence, and which series are coupled in which band.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { el, lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, count, fixed, listed, sentences } from "./format.js";
import { heatmap } from "./matrix.js";
import { blockOf, network } from "./network.js";
import { BLUE, MOST_SERIES } from "./style.js";
import { shown, table } from "./table.js";

const MOST_LISTED = 20;

const pairName = (s, p) => `${s.names[p.a]}, ${s.names[p.b]}`;

// joinedGraph has an edge for each pair that the tests join.
function joinedGraph(s, joined) {
  return {
    ...s.graph,
    edges: joined.map((p) => ({
      from: s.names[p.a],
      to: s.names[p.b],
      lag: 0,
      undirected: true,
      strength: p.partial[0],
    })),
    measure: "partial coherence",
    timeless: true,
    explanation: "These pairs depend on each other given all other series. The chance of any false one is 1%.",
  };
}

const modelGraph = (s) => ({
  ...s.graph,
  measure: "bits",
  timeless: true,
  explanation: `This is the graph of the fitted model, chosen for its score and not by tests. Note: ${s.graph.note}.`,
});

const EVEN = -1;

// strongestBand is the band in which a pair's partial coherence is highest, or EVEN if it hardly varies.
function strongestBand(p) {
  const byBand = p.partial.slice(1);
  return byBand.length > 1 && d3.max(byBand) < 1.25 * d3.min(byBand) ? EVEN : d3.maxIndex(byBand);
}

function spectrumWords(s, joined) {
  const all = (s.names.length * (s.names.length - 1)) / 2;
  if (!joined.length)
    return `No pair of these ${count(s.names.length, "series", "series")} is coupled given all the others.`;
  const several = joined.length > 1;
  const [band, most] = d3.greatest(d3.groups(joined, strongestBand), ([, pairs]) => pairs.length);
  const where = band === EVEN ? "about even across the bands" : `strongest in the ${s.bands[band].name} band`;
  return sentences(
    `${joined.length} of the ${count(all, "pair")} of these ${s.names.length} series`,
    `${several ? "are" : "is"} coupled given all the others.`,
    `The closest is ${s.names[joined[0].a]} with ${s.names[joined[0].b]}.`,
    s.bands.length > 1 && `The coupling${several ? ` of ${most.length} of them` : ""} is ${where}.`,
  );
}

function firstOf(names) {
  const rest = names.length > MOST_LISTED ? [`and ${names.length - MOST_LISTED} more`] : [];
  return [...names.slice(0, MOST_LISTED), ...rest].join("; ") || "none";
}

function coupledByBand(s, joined, unit) {
  const peaks = d3.group(joined, strongestBand);
  const names = (k) =>
    d3.sort(peaks.get(k) ?? [], (p) => -p.partial[k + 1]).map((p) => `${s.names[p.a]} with ${s.names[p.b]}`);
  const item = (band, k) =>
    el(
      "li",
      {},
      el("strong", {}, band.name),
      ` (${brief(band.low)} to ${brief(band.high)} ${unit}): ${firstOf(names(k))}`,
    );
  return [
    el("h3", {}, "Coupled pairs, by the band in which they are strongest"),
    el(
      "ul",
      {},
      s.bands.map(item),
      peaks.has(EVEN) && el("li", {}, el("strong", {}, "about even"), `: ${firstOf(names(EVEN))}`),
    ),
    table(
      ["pair", "all bands", ...s.bands.map((band) => band.name)],
      joined.map((p) => [pairName(s, p), ...p.partial.map((x) => shown(x, fixed(x)))]),
    ),
    note("Partial coherence, from 0 to 1, is the share of what all other series leave of one that the other explains."),
  ];
}

function directions(s) {
  const inBand = (k) => s.directed.filter((one) => one.band === k);
  const [strongest] = s.directed;
  const words = strongest
    ? sentences(
        `In ${count(s.directed.length, "case")} the past of one series helps to predict another within a band.`,
        `The strongest is from ${s.names[strongest.from]} to ${s.names[strongest.to]},`,
        `in the ${s.bands[strongest.band].name} band.`,
      )
    : "In no band does the past of one series clearly help to predict another.";
  const part = section("Direction", lead(words));
  if (!strongest) return;
  const band = choice(
    "band",
    s.bands.map((b, k) => `${b.name} (${inBand(k).length})`),
    strongest.band,
  );
  const edge = (one) => ({ from: s.names[one.from], to: s.names[one.to], lag: 0, strength: one.granger, p: one.p });
  const graph = () => ({
    ...s.graph,
    edges: inBand(band.value).map(edge),
    measure: "Granger",
    timeless: true,
    explanation: sentences(
      "Granger causality, in nats, is given the past of all other series. The chance of any false arrow is 1%.",
      "It shows prediction, which a hidden common source can also give.",
    ),
  });
  network(part, graph, { title: "Influence by band", controls: [band] });
}

// frequencyZoom opens on the bands, and comes with a menu that goes to each.
function frequencyZoom(s) {
  const around = (low, high, share) => [Math.max(low - share * (high - low), 0), high + share * (high - low)];
  const all = around(
    d3.min(s.bands, (band) => band.low),
    d3.max(s.bands, (band) => band.high),
    0.02,
  );
  const ranges = [all, ...s.bands.map((band) => around(band.low, band.high, 0.5))];
  const zoom = zoomer({ first: all });
  const menu = choice("go to", ["all bands", ...s.bands.map((band) => band.name)]);
  menu.node.addEventListener("input", () => zoom.choose(ranges[menu.value]));
  return { zoom, controls: [{ node: menu.node }, zoom] };
}

// sameScale returns the series that one axis can show: those within a thousandfold of the usual power.
function sameScale(s) {
  const levels = s.power.map((power) => Math.log10(d3.mean(power)));
  const usual = d3.sort(levels)[levels.length >> 1];
  return d3.range(levels.length).filter((j) => Math.abs(levels[j] - usual) <= 3);
}

function powerSummary(s, together) {
  const byFrequency = d3.transpose(together.map((j) => s.power[j]));
  const across = (share) => byFrequency.map((values) => d3.quantile(values, share));
  const x = s.frequencies;
  return [
    { name: "middle 80% of the series", kind: "band", colour: BLUE, x, low: across(0.1), high: across(0.9) },
    { name: "their median", kind: "line", colour: "currentColor", dash: null, weight: 1.2, x, y: across(0.5) },
  ];
}

function powerFigure(part, s, x) {
  const together = sameScale(s);
  const apart = s.names.filter((_, j) => !together.includes(j));
  const summary = together.length > MOST_SERIES && powerSummary(s, together);
  const series = choice("series", ["all", ...s.names]);
  const { zoom, controls } = frequencyZoom(s);
  const line = (j) => ({ name: s.names[j], kind: "line", weight: 1.5, x: s.frequencies, y: s.power[j] });
  const lines = (j) => {
    if (j < 0) return summary || together.map(line);
    return summary && together.includes(j) ? [...summary, { ...line(j), style: 1, dash: null }] : [line(j)];
  };
  const caption = sentences(
    "One-sided power spectral density, down to five decades below the highest in view.",
    apart.length > 0 && `On another scale, and so drawn only when chosen: ${listed(apart)}.`,
    "Drag to zoom.",
  );
  figure(part, { title: "Spectra", wide: true, controls: [series, ...controls], caption }, (width) =>
    chart(width, {
      x,
      y: "density",
      yAxis: { log: true, decades: 5 },
      height: 320,
      zoom,
      spans: s.bands,
      series: lines(series.value - 1),
    }),
  );
}

function coherenceFigure(part, s, x) {
  const curves = s.pairs.filter((p) => p.partial_curve);
  const pair = choice(
    "pair",
    curves.map((p) => pairName(s, p)),
  );
  const { zoom, controls } = frequencyZoom(s);
  figure(
    part,
    {
      title: "Coherence",
      wide: true,
      controls: [pair, ...controls],
      caption: "Squared magnitudes. The menu has the most closely coupled pairs.",
    },
    (width) =>
      chart(width, {
        x,
        y: "coherence",
        yAxis: { range: [0, 1.08] },
        zoom,
        spans: s.bands,
        series: [
          { name: "coherence", kind: "line", weight: 1.5, x: s.frequencies, y: curves[pair.value].coherence_curve },
          {
            name: "partial coherence",
            kind: "line",
            weight: 1.5,
            dash: null,
            x: s.frequencies,
            y: curves[pair.value].partial_curve,
          },
        ],
      }),
  );
}

function bandFigure(part, s) {
  const blocks = s.graph.blocks ?? [];
  const band = choice("band", ["all bands", ...s.bands.map((b) => b.name)]);
  const kind = choice("of", ["coherence", "partial coherence"]);
  const zoom = choice("show", ["all blocks", ...blocks.map((block) => block.name)]);
  figure(part, { title: "Coherence by band", beside: true, controls: [band, kind, zoom] }, (width) => {
    const overview = blocks.length > 0 && zoom.value === 0;
    const names = overview ? blocks.map((block) => block.name) : (blocks[zoom.value - 1]?.members ?? s.names);
    const placeOf = overview ? blockOf(blocks) : (name) => names.indexOf(name);
    const value = (p) => (kind.value ? p.partial : p.coherence)[band.value];
    const end = (pick) => (p) => pick(placeOf(s.names[p.a]), placeOf(s.names[p.b]));
    const cells = d3
      .flatRollup(s.pairs, (pairs) => d3.mean(pairs, value), end(Math.max), end(Math.min))
      .map(([row, column, mean]) => ({ row, column, value: mean }))
      .filter((cell) => cell.column >= 0);
    const drawn = heatmap(width, {
      rows: names,
      columns: names,
      cells: d3.sort(cells, (cell) => -cell.value),
      rowTitle: "series",
      columnTitle: "with",
      name: kind.option,
      range: [0, 1],
      exponent: 0.5,
      format: d3.format(".2~f"),
      onPick: overview && ((cell) => zoom.choose(cell.row + 1)),
    });
    return {
      ...drawn,
      caption: overview
        ? "Means over the pairs of two blocks. Choose a block to zoom in."
        : "Means over the frequencies of the band, or of all the bands.",
    };
  });
}

function coupling(s, unit) {
  const joined = s.pairs.filter((p) => p.joined);
  const evoked = s.evoked && note("The tests and graphs are of each trial less the mean trial.");
  const part = section("Coupling", lead(spectrumWords(s, joined)), evoked);
  const graphs = [joinedGraph(s, joined), modelGraph(s)];
  const which = choice("graph", [`coupled pairs (${joined.length})`, `the model's edges (${s.graph.edges.length})`]);
  network(part, () => graphs[which.value], { controls: [which] });
  if (joined.length) part.append(...coupledByBand(s, joined, unit));
}

export function spectra(s) {
  const unit = s.rate ? "Hz" : "cycles per step";
  if (s.pairs.length) {
    coupling(s, unit);
    directions(s);
  }
  const smoothing = sentences(
    `The smoothing window is ${fixed(s.r, 0)} frequencies wide,`,
    `which leaves each curve about ${fixed(s.df, 0)} free parameters.`,
  );
  const curves = section("Frequencies", note(smoothing));
  powerFigure(curves, s, `frequency (${unit})`);
  if (!s.pairs.length) return;
  coherenceFigure(curves, s, `frequency (${unit})`);
  bandFigure(curves, s);
}
