// How well each model forecast many steps ahead, from rolling origins.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { lead, note, section } from "./dom.js";
import { fanChart } from "./fan.js";
import { figure } from "./figure.js";
import { count, fixed, known, listed, percent, pValue, sentences, timeLabel } from "./format.js";
import { rankedBars } from "./rows.js";
import { MOST_SERIES } from "./style.js";
import { shown, table } from "./table.js";

const CRPS = "CRPS (share of the values)";

function forecastsWords({ models, steps, origins }) {
  const [best, ...rivals] = models;
  const close = rivals.filter((m) => m.behind.p >= 0.05).map((m) => m.title);
  const baseline = !best.baseline && rivals.find((m) => m.baseline && m.crps > 0);
  const name = best.baseline ? `The baseline ${best.title}` : best.title;
  const width = best.coverage < 0.8 ? ", so they are too narrow" : best.coverage > 0.97 ? ", so they are too wide" : "";
  return sentences(
    `${name} ${rivals.length ? "forecasts best" : "forecast"} up to ${count(steps, "step")} ahead,`,
    `from ${count(origins.length, "origin")}.`,
    close.length > 0 && `Its lead over ${listed(close)} could be chance.`,
    baseline &&
      `Its error is ${percent(1 - best.crps / baseline.crps, 0)} below that of the best baseline, ${baseline.title}.`,
    known(best.coverage) && `Its 90% intervals held ${percent(best.coverage, 0)} of what happened${width}.`,
  );
}

function forecastRanking({ models, origins }) {
  const error = (x) => shown(x, fixed(x, 4));
  const tested = origins.length > 1;
  const behind = (e) => (!tested ? error(e.mean) : shown(e.mean, `${fixed(e.mean, 4)} ± ${fixed(e.high - e.mean, 4)}`));
  return table(
    ["model", "CRPS", "behind the best", "p", "CRPS of the total", "in 90% intervals"],
    models.map((m, k) => [
      m.title,
      error(m.crps),
      k ? behind(m.behind) : shown(0, ""),
      k && tested ? shown(m.behind.p, pValue(m.behind.p)) : null,
      error(m.total_crps),
      shown(m.coverage, percent(m.coverage)),
    ]),
  );
}

function fansAgainstOutcomes(part, f) {
  const series = choice(
    "series",
    f.fans.map((fan) => fan.series),
  );
  const model = choice(
    "model",
    f.models.map((m) => m.title).filter((title) => f.fans[0].forecasts.some((one) => one.model === title)),
  );
  const origin = choice("from", []);
  const zoom = zoomer();
  figure(
    part,
    {
      title: "Forecast against what happened",
      wide: true,
      controls: [series, model, origin, zoom],
      caption: "The model had seen only the past.",
    },
    (width) => {
      const fan = f.fans[series.value];
      const own = d3.sort(
        fan.forecasts.filter((one) => one.model === model.option),
        (one) => -one.start,
      );
      origin.offer(own.map((one) => timeLabel(fan.times[one.start])));
      const { start, quantiles } = own[origin.value];
      const first = Math.max(start - Math.max(3 * f.steps, 48), 0);
      const times = fan.times.slice(first, start + quantiles[0].length);
      return fanChart(
        width,
        { name: fan.series, clock: "time", times, observed: fan.actual.slice(first), levels: f.levels, quantiles },
        zoom,
      );
    },
  );
}

function byStep(part, f) {
  const x = d3.range(1, f.steps + 1);
  const lines = (value) =>
    f.models
      .slice(0, MOST_SERIES)
      .map((m) => ({ name: m.title, kind: f.steps > 24 ? "line" : "both", x, y: m.by_step.map(value) }));
  const frame = { x: "steps ahead", xAxis: { whole: true } };
  figure(part, { title: "Error by step", caption: "Lower is better." }, (width) =>
    chart(width, { ...frame, y: CRPS, series: lines((s) => s.crps) }),
  );
  figure(part, { title: "Coverage by step", caption: "The share of values within the 90% intervals." }, (width) =>
    chart(width, {
      ...frame,
      y: "coverage (%)",
      series: [
        ...lines((s) => 100 * (s.coverage ?? NaN)),
        { name: "stated", kind: "level", y: [90], colour: "currentColor", dash: null },
      ],
    }),
  );
}

function bySeries(part, f) {
  const model = choice(
    "model",
    f.models.map((m) => m.title),
  );
  figure(part, { title: "Error by series", controls: [model] }, (width) => {
    const scores = f.models[model.value].by_series;
    const items = f.series.map((name, j) => ({ name, mean: scores[j].crps })).filter((item) => known(item.mean));
    return rankedBars(width, { what: "series", label: CRPS, items });
  });
}

export function forecasts(f) {
  const part = section(
    "Forecasts",
    lead(forecastsWords(f)),
    forecastRanking(f),
    note(
      sentences(
        "CRPS is the error of a whole predicted distribution, which for a single number is the absolute error.",
        "It is divided by the mean absolute value, and lower is better. The total is the sum of the series.",
        "± gives a 95% interval, and p is the chance of so large a difference between equally good models.",
      ),
    ),
  );
  if (f.fans?.length) fansAgainstOutcomes(part, f);
  byStep(part, f);
  if (f.series.length > 1) bySeries(part, f);
}
