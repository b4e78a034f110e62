// The record of value at risk, day by day.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { brief, percent, pValue, sentences, timeLabel } from "./format.js";
import { shown, table } from "./table.js";

export function backtest(b) {
  const [ours] = b.methods;
  const p = (x) => shown(x, pValue(x));
  const part = section(
    "Backtest",
    lead(
      sentences(
        `The loss exceeded the ${brief(100 * b.level)}% value at risk on ${ours.violations} of ${ours.days} days (${percent(ours.violation_rate, 2)}).`,
        b.verdict,
      ),
    ),
    table(
      ["method", "violations", "rate", "Kupiec p", "Christoffersen p", "shortfall p", "Basel zone", "quantile loss"],
      b.methods.map((m) => [
        m.name,
        m.violations,
        shown(m.violation_rate, percent(m.violation_rate, 2)),
        p(m.kupiec_p),
        p(m.christoffersen_p),
        p(m.shortfall_p),
        m.basel_zone,
        shown(m.quantile_loss, percent(m.quantile_loss, 4)),
      ]),
    ),
    note(`As of ${b.as_of}. Fitted every ${b.refit} days to the ${b.window} before: ${b.model}.`),
  );
  const method = choice(
    "method",
    b.methods.map((m) => m.name),
  );
  const zoom = zoomer();
  figure(
    part,
    { title: "Losses and value at risk", wide: true, controls: [method, zoom], caption: "Drag to zoom." },
    (width) => {
      const days = d3.range(b.losses.length);
      const limit = b.var[method.value];
      const over = days.filter((k) => b.losses[k] > limit[k]);
      return chart(width, {
        x: "day",
        y: "loss (% of value)",
        height: 380,
        zoom,
        xAxis: { whole: true, label: (k) => timeLabel(b.times[Math.round(k)]) },
        series: [
          { name: "loss", kind: "line", weight: 0.8, style: 0, x: days, y: b.losses.map((x) => 100 * x) },
          {
            name: "value at risk",
            kind: "line",
            weight: 1.3,
            dash: null,
            colour: "currentColor",
            x: days,
            y: limit.map((x) => 100 * x),
          },
          { name: "violation", kind: "dots", style: 1, x: over, y: over.map((k) => 100 * b.losses[k]) },
        ],
      });
    },
  );
}
