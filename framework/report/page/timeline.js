// Breaks, holidays and spells of anomalies, on their series.

import { chart, timeAxis } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, count, known, listed, sentences, timeLabel, unique } from "./format.js";
import { shown, table } from "./table.js";

const period = ({ from, to }) =>
  from === to ? `at ${timeLabel(from)}` : `from ${timeLabel(from)} to ${timeLabel(to)}`;
const markName = (mark) => (known(mark.p) ? `anomaly: ${mark.what}` : mark.what);

function traceChart(width, { series, stride, times, low, high }, marks, zoom) {
  const x = d3.range(times.length);
  const values = { name: series, colour: "currentColor", dash: null, weight: 1, x };
  const stretches = d3.groups(marks, markName).map(([name, own], k) => ({
    name,
    kind: "stretches",
    style: k + 1,
    opacity: 0.35,
    stretches: own.map(({ start, end }) => [start, end].map((row) => row / stride - 0.5)),
  }));
  const edges = [high, low].map((y, k) => ({ ...values, kind: "line", y, ...(k && { name: "least", quiet: true }) }));
  return chart(width, {
    x: "time",
    y: series,
    zoom,
    xAxis: timeAxis(times),
    series: [...stretches, ...edges.slice(0, stride)],
  });
}

// timeline draws the one that current returns, which may be none.
export function timeline(part, current, watch = []) {
  const series = choice("series", []);
  const zoom = zoomer();
  figure(part, { title: "On the series", wide: true, controls: [series, zoom], watch }, (width) => {
    const { marks = [], traces = [] } = current() ?? {};
    series.offer(traces.map((trace) => trace.series));
    const trace = traces[series.value];
    if (!trace) return { caption: "This model found nothing with a date." };
    const marked = unique(marks.map((mark) => mark.series)).length;
    const own = marks.filter((mark) => mark.series === trace.series);
    return {
      ...traceChart(width, trace, own, zoom),
      header: ["series", "what", "from", "to"],
      rows: marks.map((mark) => [mark.series, markName(mark), timeLabel(mark.from), timeLabel(mark.to)]),
      caption: sentences(
        trace.stride > 1 && `The lines are the greatest and the least of every ${trace.stride} rows.`,
        marked > traces.length && `There is room for ${traces.length} of the ${marked} series with marks.`,
        "The table has the marks of all series. Drag to zoom.",
      ),
    };
  });
}

function faults({ columns, causes }) {
  const phrase = ([cause, own]) =>
    `${listed(
      own.map(([name]) => name),
      3,
    )} ${own.length > 1 ? "are" : "is"} ${cause}`;
  return d3
    .groups(d3.zip(columns ?? [], causes ?? []), ([, cause]) => cause)
    .map(phrase)
    .join("; ");
}

// anomalies lists the spells of a single model's data.
export function anomalies(spells) {
  if (!spells.length) return section("Anomalies", lead("No stretch of rows stands out."));
  const longest = d3.greatest(spells, (spell) => spell.rows);
  const words = sentences(
    `${count(spells.length, "stretch of rows stands", "stretches of rows stand")} out.`,
    `${spells.length > 1 ? "In the longest" : "In it"}, ${period(longest)}, ${faults(longest)}.`,
  );
  const row = (s) => [s.sequence, timeLabel(s.from), timeLabel(s.to), s.rows, faults(s), shown(s.p, brief(s.p))];
  return section(
    "Anomalies",
    lead(words),
    table(["recording", "from", "to", "rows", "what is wrong", "p"], spells.map(row)),
    note("Each would be rare anywhere in so many rows that follow the model."),
  );
}
