// How well each model forecast many steps ahead, from rolling origins.

import { chart } from "./chart.js";
import { choice } from "./controls.js";
import { lead, note, section } from "./dom.js";
import { fanChart, fanZoomer } from "./fan.js";
import { figure } from "./figure.js";
import { count, fixed, known, listed, percent, pValue, sentences, timeLabel } from "./format.js";
import { rankedBars, ring } from "./rows.js";
import { BLUE, MOST_SERIES } from "./style.js";
import { shown, table } from "./table.js";
import { baselineList, glossed } from "./words.js";

const CRPS = "CRPS (share of the values)";

const NAIVE = "seasonal naive";

// seriesWords says in which series a model does better than another.
function seriesWords(series, own, other) {
  const scored = d3.range(series.length).filter((j) => known(own.by_series[j].crps));
  const lost = scored.filter((j) => own.by_series[j].crps > other.by_series[j].crps).map((j) => series[j]);
  const won = scored.filter((j) => own.by_series[j].crps < other.by_series[j].crps);
  return sentences(
    `${own.title} beats ${other.title} in ${won.length} of ${count(scored.length, "series", "series")}.`,
    lost.length > 0 && `It loses in ${listed(lost)}.`,
  );
}

function forecastsWords({ models, steps, origins, series }) {
  const [best, ...rivals] = models;
  const close = rivals.filter((m) => m.behind.p >= 0.05).map((m) => m.title);
  const own = models.find((m) => !m.baseline);
  const naive = models.find((m) => m.title === NAIVE);
  const baseline = !best.baseline && rivals.find((m) => m.baseline && m.crps > 0);
  const name = best.baseline ? `The baseline ${glossed(best)}` : best.title;
  const width = best.coverage < 0.8 ? ", so they are too narrow" : best.coverage > 0.97 ? ", so they are too wide" : "";
  return sentences(
    `${name} ${rivals.length ? "forecasts best" : "forecast"} up to ${count(steps, "step")} ahead,`,
    `from ${count(origins.length, "origin")}.`,
    close.length > 0 && `Its lead over ${listed(close)} could be chance.`,
    baseline && `Its error is ${percent(1 - best.crps / baseline.crps, 0)} below that of ${glossed(baseline)}.`,
    known(best.coverage) && `Its 90% intervals held ${percent(best.coverage, 0)} of what happened${width}.`,
    series.length > 1 && own && naive && seriesWords(series, own, naive),
  );
}

function forecastRanking({ models, origins }) {
  const error = (x) => shown(x, fixed(x, 4));
  const tested = origins.length > 1;
  const behind = (e) => (!tested ? error(e.mean) : shown(e.mean, `${fixed(e.mean, 4)} ± ${fixed(e.high - e.mean, 4)}`));
  return table(
    ["model", "CRPS", "behind the best", "p", "CRPS of the total", "MASE", "in 90% intervals"],
    models.map((m, k) => [
      m.title,
      error(m.crps),
      k ? behind(m.behind) : shown(0, ""),
      k && tested ? shown(m.behind.p, pValue(m.behind.p)) : null,
      error(m.total_crps),
      shown(m.mase, fixed(m.mase, 3)),
      shown(m.coverage, percent(m.coverage)),
    ]),
  );
}

function fansAgainstOutcomes(part, f) {
  const drawn = f.fans.map((fan) => fan.series);
  const lacking = f.series.filter((name) => !drawn.includes(name));
  const series = choice("series", drawn);
  const model = choice(
    "model",
    f.models.map((m) => m.title).filter((title) => f.fans[0].forecasts.some((one) => one.model === title)),
  );
  const origin = choice("from", []);
  const zoom = fanZoomer();
  figure(
    part,
    {
      title: "Forecast against what happened",
      wide: true,
      controls: [series, model, origin, zoom],
      caption: sentences(
        "The model had seen only the past.",
        f.recording && `These are the forecasts of the longest recording, ${f.recording}.`,
        lacking.length > 0 &&
          `There is no room for ${lacking.length} of the ${f.series.length} series, but all are scored.`,
      ),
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
      const naive = model.option !== NAIVE && fan.forecasts.find((one) => one.model === NAIVE && one.start === start);
      const rival = naive && { name: NAIVE, y: naive.quantiles[f.levels.indexOf(0.5)] };
      return fanChart(
        width,
        {
          name: fan.series,
          clock: "time",
          times,
          observed: fan.actual.slice(first),
          levels: f.levels,
          quantiles,
          rival,
        },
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
  const titles = f.models.map((m) => m.title);
  const model = choice(
    "model",
    titles,
    f.models.findIndex((m) => !m.baseline),
  );
  const against = choice("against", titles, titles.indexOf(NAIVE));
  figure(part, { title: "Error by series", beside: true, controls: [model, against] }, (width) => {
    const [own, other] = [model, against].map((menu) => f.models[menu.value]);
    const item = (name, j) => {
      const [{ crps, mase, coverage }, theirs] = [own, other].map((m) => m.by_series[j]);
      const ratio = theirs.crps > 0 ? crps / theirs.crps : null;
      const cells = [name, crps, theirs.crps, ratio, mase, shown(coverage, percent(coverage, 0))];
      return { name, mean: crps, others: [{ name: other.title, value: theirs.crps }], ratio, cells };
    };
    const items = f.series.map(item).filter(({ mean }) => known(mean));
    const drawn = rankedBars(width, { what: "series", label: CRPS, items, rank: ({ ratio }) => -(ratio ?? 1) });
    return {
      ...drawn,
      header: ["series", own.title, other.title, "ratio", "MASE", "in 90%"],
      legend: [{ name: own.title, kind: "bars", colour: BLUE }, ring(other.title)],
      caption: sentences(seriesWords(f.series, own, other), "The best ratio comes first.", drawn.caption),
    };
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
        `MASE is the median's error over that of repeating the value ${count(f.season, "step")} before, in the past.`,
        "± gives a 95% interval, and p is the chance of so large a difference between equally good models.",
      ),
    ),
    baselineList([NAIVE]),
  );
  if (f.fans?.length) fansAgainstOutcomes(part, f);
  byStep(part, f);
  if (f.series.length > 1) bySeries(part, f);
}
