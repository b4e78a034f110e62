// Whether a model's conditional distributions are right, and where its bits are.

import { chart } from "./chart.js";
import { choice } from "./controls.js";
import { el, section } from "./dom.js";
import { figure } from "./figure.js";
import { percent, unique } from "./format.js";
import { rankedBars } from "./rows.js";
import { GREY } from "./style.js";
import { GAIN } from "./verdict.js";

function calibration(width, byVariable) {
  const counts = d3.transpose(byVariable).map((bin) => d3.sum(bin));
  const shares = counts.map((n) => n / (d3.sum(counts) || 1));
  const drawn = chart(width, {
    x: "tenth of the predicted distribution",
    y: "share of values (%)",
    xAxis: { whole: true },
    series: [
      { name: "seen", kind: "bars", x: shares.map((_, k) => k + 1), y: shares.map((share) => 100 * share) },
      { name: "expected", kind: "level", y: [100 / shares.length], colour: "currentColor" },
    ],
  });
  return { ...drawn, caption: `The central 80% intervals held ${percent(d3.sum(shares.slice(1, -1)))} of the values.` };
}

function autocorrelation(width, { products, squares, counts }, firstLag) {
  const x = products[0].slice(1).map((_, k) => firstLag + k);
  const mean = (sums) =>
    x.map((_, k) =>
      d3.mean(
        sums.filter((row) => row[0] > 0),
        (row) => row[k + 1] / row[0],
      ),
    );
  const noise = 2 / Math.sqrt(d3.max(counts, (bins) => d3.sum(bins)) || 1);
  return chart(width, {
    x: "lag",
    y: "autocorrelation",
    xAxis: { whole: true },
    series: [
      {
        name: "chance, for one variable",
        kind: "band",
        colour: GREY,
        x,
        low: x.map(() => -noise),
        high: x.map(() => noise),
      },
      { name: "errors", kind: "both", style: 0, x, y: mean(products) },
      { name: "their squares", kind: "both", style: 1, x, y: mean(squares) },
    ],
  });
}

function gainByVariable(width, names, s) {
  const items = names.map((name, j) => ({ name, mean: s.diagnostics.gain[j] / s.steps }));
  return rankedBars(width, { what: "variable", label: GAIN, items });
}

export function diagnostics(r) {
  const models = (r.summaries ?? []).filter((s) => s.diagnostics);
  if (!models.length) return;
  const model = choice(
    "model",
    models.map((s) => s.title),
  );
  const variable = choice("variable", ["all", ...r.variables]);
  const part = section("Diagnostics", el("div", { class: "controls" }, model.node, variable.node));
  const watch = [model, variable];
  const chosen = (field) =>
    models[model.value].diagnostics[field].filter((_, j) => variable.value === 0 || j === variable.value - 1);

  figure(
    part,
    {
      title: "Calibration",
      watch,
      caption:
        "Even bars are right. High ends mean predictions that are too narrow, and a hump ones that are too wide.",
    },
    (width) => calibration(width, chosen("counts")),
  );
  figure(
    part,
    {
      title: "Autocorrelation left",
      watch,
      caption: "Correlated prediction errors call for more lags, and correlated squares for a volatility filter.",
    },
    (width) =>
      autocorrelation(
        width,
        { products: chosen("products"), squares: chosen("squares"), counts: chosen("counts") },
        r.horizon,
      ),
  );
  figure(
    part,
    {
      title: "Gain by variable",
      watch: [model],
      caption: "What two variables gain from their dependence is counted with the child.",
    },
    (width) => gainByVariable(width, r.variables, models[model.value]),
  );
  figure(
    part,
    {
      title: "Gain over time",
      watch: [model],
      caption: "The scored rows in order, group after group and fold after fold.",
    },
    (width) => {
      const pair = unique([models[model.value], models.find((s) => s.baseline) ?? models[0]]);
      const line = (s) => ({
        name: s.title,
        kind: "line",
        x: s.over_time.map((_, k) => (100 * (k + 0.5)) / s.over_time.length),
        y: s.over_time,
      });
      return chart(width, { x: "share of the scored rows (%)", y: GAIN, series: pair.map(line) });
    },
  );
}
