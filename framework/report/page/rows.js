// A chart with a named row for each item.

import { brief, known, shorten, widest } from "./format.js";
import { GREY, nthStyle, plot } from "./style.js";

const MOST_IN_TIP = 12;

// ring is the legend's entry for the others of items.
export const ring = (name) => ({ name, kind: "ring" });

// namedRows draws items {name, mean, low, high, style}: as a point with its interval or, without low, as a bar. An
// item's others, {name, value}, are rings in its row. Names that are too long for the margin stand above their rows.
export function namedRows(width, { what, label, items }) {
  const names = items.map((item) => item.name);
  const above = widest(names) > 0.4 * width;
  const step = above ? 34 : 20;
  const dy = above ? 7 : 0;
  const left = above ? 18 : widest(names) + 12;
  const labels = shorten(names, width - left);
  // One very bad model must not squeeze the others into a point.
  const intervals = items.some((item) => known(item.low));
  const reach = (intervals && 30 * d3.median(items, (item) => Math.abs(item.mean))) || Infinity;
  const clamp = (x) => Math.max(-reach, Math.min(x, reach));
  const all = items.map((item, row) => ({ ...nthStyle(item.style ?? 0), ...item, row }));
  const near = all.filter((item) => Math.abs(item.mean) <= reach);
  const far = all.filter((item) => Math.abs(item.mean) > reach);
  const ends = near.flatMap((item) => [item.low ?? item.mean, item.high ?? item.mean].map(clamp));
  const rings = near
    .flatMap(({ others = [], row }) => others.map(({ value }) => ({ value, row })))
    .filter(({ value }) => known(value) && Math.abs(value) <= reach);
  const [low, high] = d3.extent([0, ...ends, ...rings.map(({ value }) => value)]);
  const pad = 0.03 * (high - low) || 1;
  const y = "row";
  const colour = (item) => item.colour;
  const interval = (item) => (known(item.low) ? ` (${brief(item.low)} to ${brief(item.high)})` : "");
  const others = (item) => (item.others ?? []).map(({ name, value }) => `${name}: ${brief(value)}`);
  const svg = plot(
    {
      width,
      height: 44 + step * items.length,
      marginLeft: left,
      marginRight: 18,
      marginTop: 4,
      marginBottom: 40,
      x: {
        domain: [low - pad, high + pad],
        grid: true,
        tickSpacing: 70,
        tickFormat: brief,
        label: shorten([label], width - 20)[0],
        labelArrow: "none",
      },
      y: { type: "linear", domain: [items.length - 0.5, -0.5], axis: null },
      color: { type: "identity" },
      symbol: { type: "identity" },
      marks: [
        Plot.ruleX([0], { strokeOpacity: 0.5 }),
        Plot.text(all, {
          y,
          text: (item) => labels[item.row],
          frameAnchor: "left",
          ...(above ? { dx: -left, dy: -dy } : { dx: -8, textAnchor: "end" }),
        }),
        Plot.ruleY(near, {
          y,
          dy,
          x1: (item) => clamp(item.low ?? 0),
          x2: (item) => clamp(item.high ?? item.mean),
          stroke: colour,
          strokeWidth: intervals ? 2 : 11,
        }),
        intervals ? Plot.dot(near, { y, dy, x: "mean", fill: colour, symbol: (item) => item.symbol, r: 4 }) : null,
        Plot.dot(rings, { y, dy, x: "value", r: 3, strokeWidth: 1.2 }),
        Plot.text(far, { y, dy, text: (item) => `off the scale: ${brief(item.mean)}`, frameAnchor: "right" }),
        Plot.ruleY(all, Plot.pointerY({ y, stroke: GREY, strokeOpacity: 0.15, strokeWidth: step })),
      ],
    },
    (item) => [item.name, `${brief(item.mean)}${interval(item)}`, ...others(item).slice(0, MOST_IN_TIP)].join("\n"),
  );
  const header = [what, label, ...(intervals ? ["low", "high", "each"] : [])];
  const row = (item) => [item.name, item.mean, item.low, item.high, others(item).join("; ")];
  return { svg, header, rows: items.map(row) };
}

// rankedBars draws items from the highest rank down. Of many it draws the two ends, and tabulates all.
export function rankedBars(width, { items, rank = (item) => item.mean, ...titles }) {
  const end = 10;
  const ranked = d3.sort(items, (item) => -rank(item));
  const many = ranked.length > 3 * end;
  return {
    ...namedRows(width, { ...titles, items: many ? [...ranked.slice(0, end), ...ranked.slice(-end)] : ranked }),
    rows: ranked.map((item) => item.cells ?? [item.name, item.mean]),
    caption: many && `The first ${end} and the last ${end}; the table has all ${ranked.length}.`,
  };
}
