// How series are told apart: by dash and marker as well as by Okabe and Ito's colours, which suit a dark page too.

import { sv } from "./dom.js";
import { FONT, known } from "./format.js";

export const BLUE = "#1f83c4";
export const ORANGE = "#d55e00";
export const GREEN = "#009e73";
export const GREY = "#8a8a8a";

const COLOURS = [BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", "#8f6bd6"];
const DASHES = [null, "7 3", "2 3", "9 3 2 3", "4 4", "12 4", "1 5"];
const SYMBOLS = [d3.symbolCircle, d3.symbolSquare, d3.symbolTriangle, d3.symbolDiamond, d3.symbolCross];

export const MOST_SERIES = COLOURS.length;

export const nthStyle = (k) => ({
  colour: COLOURS[k % COLOURS.length],
  dash: DASHES[k % DASHES.length],
  symbol: SYMBOLS[k % SYMBOLS.length],
});

// swatch draws a legend's sample of a series.
export function swatch({ kind, colour, dash, symbol, opacity, weight = 2 }) {
  return sv(
    "svg",
    { width: 24, height: 14 },
    ["line", "both", "level"].includes(kind) &&
      sv("path", { d: "M0 7h24", stroke: colour, "stroke-width": weight, "stroke-dasharray": dash, opacity }),
    ["dots", "both"].includes(kind) &&
      sv("path", { d: d3.symbol(symbol ?? SYMBOLS[0], 44)(), transform: "translate(12 7)", fill: colour }),
    kind === "ring" && sv("circle", { cx: 12, cy: 7, r: 3, fill: "none", stroke: "currentColor" }),
    ["band", "bars", "stretches"].includes(kind) && sv("rect", { y: 1, width: 24, height: 12, fill: colour, opacity }),
  );
}

export const canvas = (width, height) =>
  sv("svg", { width, height, viewBox: `0 0 ${width} ${height}`, fill: "currentColor", style: `font: ${FONT}` });

// plot is Plot's, in the page's font. What its pointer is at gets the tip that describe returns.
export function plot(options, describe) {
  const svg = Plot.plot({ style: `font: ${FONT}; overflow: visible`, ...options });
  svg.addEventListener("input", () => {
    if (known(svg.value)) svg.dataset.tip = describe(svg.value);
    else delete svg.dataset.tip;
  });
  // A click would pin Plot's pointer, and a drag begins with one.
  const unpinned = (event) => event.pointerType === "mouse" && event.stopImmediatePropagation();
  svg.addEventListener("pointerdown", unpinned, true);
  return svg;
}
