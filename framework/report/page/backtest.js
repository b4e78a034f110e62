// The record of value at risk, period by period.

import { chart, timeAxis } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { el, lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, count, fixed, listed, percent, pValue, sentences, timeLabel } from "./format.js";
import { fitTables, shown, table } from "./table.js";
import { baselineList, traitList } from "./words.js";

const GLOSSARY = sentences(
  "A violation is a loss beyond the value at risk (VaR), and ES the mean of such losses.",
  "A p under 0.05 speaks against a method:",
  "for its rate of violations (Kupiec), for one following another (next-day) or coming soon after it (clustering),",
  "or for losses beyond its ES. Quantile loss scores the VaR, and FZ0 the VaR with the ES;",
  "lower is better.",
);

const levelName = (m) => `${brief(100 * m.level)}%`;

function record(methods, money) {
  const p = (x) => shown(x, pValue(x));
  const columns = {
    method: (m) => m.name,
    level: (m) => shown(m.level, levelName(m)),
    violations: (m) => m.violations,
    rate: (m) => shown(m.violation_rate, percent(m.violation_rate, 2)),
    "Kupiec p": (m) => p(m.kupiec_p),
    "next-day p": (m) => p(m.christoffersen_p),
    "clustering p": (m) => p(m.clustering_p),
    "shortfall p": (m) => p(m.shortfall_p),
    "Basel zone": (m) => m.basel_zone || null,
    "quantile loss": (m) => (money ? m.quantile_loss : shown(m.quantile_loss, percent(m.quantile_loss, 4))),
    FZ0: (m) => shown(m.fz0, fixed(m.fz0, 3)),
  };
  return table(
    Object.keys(columns),
    methods.map((m) => Object.values(columns).map((cell) => cell(m))),
  );
}

function lossChart(width, b, limits, zoom) {
  const inUnits = (values) => values.map((x) => (b.money ? x : 100 * x));
  const [losses, limit] = [b.losses, limits].map(inUnits);
  const x = d3.range(losses.length);
  const over = x.filter((k) => losses[k] > limit[k]);
  return chart(width, {
    x: b.horizon > 1 ? `end of ${b.horizon} days` : "day",
    y: b.money ? "loss (money)" : "loss (% of value)",
    height: 380,
    zoom,
    xAxis: timeAxis(b.times),
    series: [
      { name: "loss", kind: "line", weight: 0.8, style: 0, x, y: losses },
      { name: "value at risk", kind: "line", weight: 1.3, dash: null, colour: "currentColor", x, y: limit },
      { name: "violation", kind: "dots", style: 1, x: over, y: over.map((k) => losses[k]) },
    ],
  });
}

const positionsOf = (b) => d3.sort(Object.entries(b.book.weights), ([, size]) => -Math.abs(size));
const amount = (b, x, places) => (b.money ? x : shown(x, percent(x, places)));

function bookWords(b) {
  const positions = positionsOf(b);
  const assets = count(positions.length, "asset");
  if (b.book.equal) return `The book had equal weights in ${assets}, as far as they had prices.`;
  const sizes = listed(positions.map(([name, size]) => `${name} ${b.money ? brief(size) : percent(size)}`));
  const kind = b.money ? "exposures" : "weights";
  return b.book.dates > 1
    ? `The book had ${kind} for ${b.book.dates} dates. The last were in ${assets}: ${sizes}.`
    : `The book had fixed ${kind} in ${assets}: ${sizes}.`;
}

// violationTable lists those of the kth method, the latest first.
function violationTable(b, k) {
  const days = d3.range(b.losses.length).filter((day) => b.losses[day] > b.var[k][day]);
  const row = (day) => [
    timeLabel(b.times[day]),
    ...[b.losses, b.var[k], b.es[k]].map((values) => amount(b, values[day], 2)),
    b.var[k][day] > 0 ? b.losses[day] / b.var[k][day] : null,
  ];
  if (!days.length) return note("There were none.");
  return table(["time", "loss", "VaR", "ES", "loss over VaR"], days.reverse().map(row));
}

export function backtest(b, about) {
  const methods = [...b.methods, ...(b.more_methods ?? [])];
  const [headline, ...rest] = b.verdict.split(/(?<=\.) /);
  const part = section(
    "Backtest",
    lead(headline),
    el("p", {}, sentences(...rest, bookWords(b))),
    record(methods, b.money),
    note(GLOSSARY),
    b.losses.length < methods[0].days && note(`What follows shows the last ${b.losses.length} ${b.periods}.`),
  );
  const method = choice(
    "method",
    methods.map((m) => `${m.name} at ${levelName(m)}`),
  );
  const zoom = zoomer();
  const violations = el("div", { id: "violations" });
  const frame = { title: "Losses and value at risk", wide: true, controls: [method, zoom], caption: "Drag to zoom." };
  figure(part, frame, (width) => lossChart(width, b, b.var[method.value], zoom));
  const list = () => {
    violations.replaceChildren(el("h3", {}, `Violations of ${method.option}`), violationTable(b, method.value));
    fitTables(violations);
  };
  part.append(violations);
  method.node.addEventListener("input", list);
  list();

  const sizes = positionsOf(b).map(([name, size]) => [name, amount(b, size, 2)]);
  if (!b.book.equal) section("The book", table(["asset", b.money ? "exposure" : "weight"], sizes));
  section(
    "The methods",
    el("h3", {}, "dcbn"),
    note(`As of ${b.as_of}. It was fitted every ${b.refit} rows to the ${b.window} before.`),
    traitList(about.traits),
    el("h3", {}, "Baselines"),
    baselineList(b.methods.map((m) => m.name)),
  );
}
