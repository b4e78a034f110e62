// Fan charts: the past, the quantiles of a forecast and, if it is known, what happened.

import { chart, timeAxis } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { el, lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, count, known, sentences, timeLabel } from "./format.js";
import { BLUE } from "./style.js";
import { shown, table } from "./table.js";

// The places of the peak and the total in a whole. The low lies between them.
const PEAK = 0;
const TOTAL = 2;

// partsOf returns the centre of a forecast, and its intervals from the widest in.
function partsOf({ levels, quantiles, mean }) {
  const order = d3.sort(d3.range(levels.length), (k) => levels[k]);
  const middle = order.length % 2 ? order[order.length >> 1] : null;
  const quantileName = (k) => (levels[k] === 0.5 ? "median" : `${brief(100 * levels[k])}% quantile`);
  return {
    centre: known(middle) ? { name: quantileName(middle), y: quantiles[middle] } : { name: "mean", y: mean },
    intervals: d3.range(order.length >> 1).map((k) => {
      const [low, high] = [order[k], order.at(-1 - k)];
      return { share: `${brief(100 * (levels[high] - levels[low]))}%`, low: quantiles[low], high: quantiles[high] };
    }),
  };
}

// fanZoomer keeps the forecast in view.
export const fanZoomer = () => zoomer({ anchor: 1 });

// fanChart draws {name, clock, times, observed, levels, quantiles, mean}. The quantiles, by level and step, cover the
// last of the times, and so does a rival {name, y}, if there is one.
export function fanChart(width, fan, zoom) {
  const { centre, intervals } = partsOf(fan);
  const future = d3.range(fan.times.length - centre.y.length, fan.times.length);
  const past = d3.range(future[0]);
  const at = (places) => places.map((k) => fan.observed[k]);
  const few = future.length === 1 || (future.length <= 30 && width / fan.times.length >= 8);
  const band = ({ share, low, high }, k) => ({
    name: `${share} interval`,
    kind: "band",
    colour: BLUE,
    opacity: 0.2 + 0.1 * k,
    x: future,
    low,
    high,
  });
  const happened = {
    name: "what happened",
    kind: few ? "both" : "line",
    style: 1,
    dash: null,
    weight: 1.3,
    x: future,
    y: at(future),
  };
  return chart(width, {
    x: fan.clock,
    y: fan.name,
    height: 320,
    zoom,
    xAxis: timeAxis(fan.times),
    series: [
      ...intervals.map(band),
      { name: "past", kind: "line", colour: "currentColor", dash: null, weight: 1.3, x: past, y: at(past) },
      { ...centre, kind: few ? "both" : "line", style: 0, x: future },
      ...(fan.rival ? [{ ...fan.rival, kind: "line", style: 2, x: future }] : []),
      ...(happened.y.some(known) ? [happened] : []),
    ],
  });
}

function forecastWords(fan) {
  const { centre, intervals } = partsOf(fan);
  const [outer] = intervals;
  return sentences(
    `${count(centre.y.length, "step")} ahead${fan.clock === "step" ? "" : `, at ${timeLabel(fan.times.at(-1))}`},`,
    `the ${centre.name} of ${fan.name} is ${brief(centre.y.at(-1))}.`,
    outer &&
      `With ${outer.share} probability it lies between ${brief(outer.low.at(-1))} and ${brief(outer.high.at(-1))}.`,
  );
}

// wholeWords gives the peak and the total of the steps, which are those of whole paths.
function wholeWords(fan) {
  const { centre, intervals } = partsOf(fan.whole);
  const [outer] = intervals;
  const value = (k) =>
    sentences(brief(centre.y[k]), outer && `(${outer.share}: ${brief(outer.low[k])} to ${brief(outer.high[k])})`);
  return `Over all ${fan.mean.length} steps it peaks at ${value(PEAK)}, and adds up to ${value(TOTAL)}.`;
}

function wholeTable(fans, sum) {
  const named = [...(sum ? [{ name: "(sum of all)", whole: sum }] : []), ...fans];
  const row = ({ name, whole }) => {
    const { centre, intervals } = partsOf(whole);
    const interval = (k) => intervals.slice(0, 1).map(({ low, high }) => ` (${brief(low[k])} to ${brief(high[k])})`);
    return [name, ...centre.y.map((x, k) => shown(x, `${brief(x)}${interval(k)}`))];
  };
  const { centre, intervals } = partsOf(fans[0].whole);
  return [
    el("h3", {}, "Over all the steps"),
    table(["variable", "peak", "low", "total"], named.map(row)),
    note(
      sentences(
        `Each is the ${centre.name} over the joint paths.`,
        intervals[0] && `Its ${intervals[0].share} interval is in brackets.`,
        sum && "The sum leaves out exogenous columns, and means something only if the rest share a unit.",
      ),
    ),
  ];
}

export function forecast({ forecast: fans, series, sum, about }) {
  const several = fans[0].mean.length > 1;
  const uncertain = (fan) => fan.quantiles[0]?.at(-1) !== fan.quantiles.at(-1)?.at(-1); // and not a known future
  const variable = choice(
    "variable",
    fans.map((fan) => fan.name),
    fans.findIndex(uncertain),
  );
  const zoom = fanZoomer();
  const headline = lead("");
  const part = section("Forecast", headline, (about.assumptions ?? []).map(note));
  figure(
    part,
    {
      title: "Fan chart",
      wide: true,
      controls: [variable, zoom],
      caption: "An interval holds each single step with its probability, and not the whole path. Drag to zoom.",
    },
    (width) => {
      headline.textContent = sentences(
        forecastWords(fans[variable.value]),
        several && wholeWords(fans[variable.value]),
      );
      return fanChart(width, fans[variable.value], zoom);
    },
  );
  if (fans.length < series) part.append(note(`There is room for the first ${fans.length} of the ${series} series.`));
  if (several) part.append(...wholeTable(fans, sum));
  if (fans.length > 1) part.append(...lastSteps(fans));
}

function lastSteps(fans) {
  const row = (fan) => {
    const { centre, intervals } = partsOf(fan);
    return [
      fan.name,
      fan.observed.findLast(known),
      centre.y.at(-1),
      intervals[0]?.low.at(-1),
      intervals[0]?.high.at(-1),
    ];
  };
  const { centre, intervals } = partsOf(fans[0]);
  return [
    el("h3", {}, "Every variable at the last step"),
    table(["variable", "last seen", centre.name, `${intervals[0]?.share} interval, from`, "to"], fans.map(row)),
  ];
}
