// The record of value at risk, period by period.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { el, lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, fixed, percent, pValue, sentences, timeLabel } from "./format.js";
import { shown, table } from "./table.js";

const GLOSSARY = sentences(
  "A violation is a loss beyond the value at risk (VaR), and ES the mean of such losses.",
  "A p under 0.05 speaks against a method:",
  "for its rate of violations (Kupiec), for one following another (next-day) or coming soon after it (clustering),",
  "or for losses beyond its ES. Quantile loss scores the VaR, and FZ0 the VaR with the ES;",
  "lower is better. fhs is filtered historical simulation.",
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
    xAxis: { whole: true, label: (k) => timeLabel(b.times[Math.round(k)]) },
    series: [
      { name: "loss", kind: "line", weight: 0.8, style: 0, x, y: losses },
      { name: "value at risk", kind: "line", weight: 1.3, dash: null, colour: "currentColor", x, y: limit },
      { name: "violation", kind: "dots", style: 1, x: over, y: over.map((k) => losses[k]) },
    ],
  });
}

export function backtest(b) {
  const methods = [...b.methods, ...(b.more_methods ?? [])];
  const about = `As of ${b.as_of}. Fitted every ${b.refit} days to the ${b.window} before: ${b.model}.`;
  const [headline, ...rest] = b.verdict.split(/(?<=\.) /);
  const part = section(
    "Backtest",
    lead(headline),
    el("p", {}, rest.join(" ")),
    record(methods, b.money),
    note(GLOSSARY),
    note(about),
  );
  const method = choice(
    "method",
    methods.map((m) => `${m.name} at ${levelName(m)}`),
  );
  const zoom = zoomer();
  const frame = { title: "Losses and value at risk", wide: true, controls: [method, zoom], caption: "Drag to zoom." };
  figure(part, frame, (width) => lossChart(width, b, b.var[method.value], zoom));
}
