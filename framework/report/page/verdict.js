// Which model predicts best, by how much and how surely.

import { lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { count, fixed, listed, pValue, sentences } from "./format.js";
import { namedRows } from "./rows.js";
import { nthStyle } from "./style.js";
import { shown, table } from "./table.js";

export const GAIN = "gain (bits per step)";

// bestVariants returns the best sweep value of each model, the best model first.
export const bestVariants = (r) => d3.groups(r.summaries ?? [], (s) => s.model).map(([, variants]) => variants[0]);

function gainWords({ mean, low, high }) {
  const amount = `${fixed(Math.abs(mean))} bits per step`;
  if (low > 0) return `gains ${amount} over independent Gaussians`;
  return high < 0 ? `loses ${amount} to independent Gaussians` : "does no better than independent Gaussians";
}

function verdictWords(r, leads) {
  const [best, ...rivals] = bestVariants(r);
  if (!r.spec) return `On these data, ${best.title} ${gainWords(best.gain)}.`;
  if (!rivals.length) return `On the held-out rows, ${best.title} ${gainWords(best.gain)}.`;
  const margin = (s) => `${fixed(s.behind.mean)} bits (${fixed(s.behind.low)} to ${fixed(s.behind.high)})`;
  const close = rivals.filter((s) => s.behind.p >= 0.05);
  const closeNames = listed(close.map((s) => s.title));
  const beaten = rivals.filter((s) => s.behind.p < 0.05);
  const baseline = beaten.find((s) => s.baseline);
  const name = best.baseline ? `The baseline ${best.title}` : best.title;
  const groups = r.groups.length > 1 ? (leads?.(best, rivals[0]) ?? []) : [];
  const lost = groups.filter((group) => group.high < 0).map((group) => group.name);
  return sentences(
    close.length
      ? `${name} scores best on the held-out rows, but its lead over ${closeNames} could be chance.`
      : `${name} predicts the held-out rows best, ahead of ${beaten[0].title} by ${margin(beaten[0])}.`,
    `It ${gainWords(best.gain)}.`,
    baseline &&
      !best.baseline &&
      !close.some((s) => s.baseline) &&
      baseline !== rivals[0] &&
      `The best baseline, ${baseline.title}, is behind by ${margin(baseline)}.`,
    lost.length > 0 &&
      `${rivals[0].title} is clearly better in ${lost.length} of the ${groups.length} groups: ${listed(lost)}.`,
  );
}

function ranking(r) {
  const interval = (e) => shown(e.mean, `${fixed(e.mean, 3)} ± ${fixed(e.high - e.mean, 3)}`);
  const places = (x, digits) => shown(x, fixed(x, digits));
  const tied = r.summaries.some((s) => Math.abs(s.tied_gain) >= 0.0005);
  const rivalled = r.summaries.length > 1;
  return [
    table(
      ["model", "gain", "behind the best", "p", "gain at repeated values", "bits per step", "edges", "seconds"],
      r.summaries.map((s, k) => [
        s.title,
        interval(s.gain),
        k ? interval(s.behind) : shown(0, ""),
        k ? shown(s.behind.p, pValue(s.behind.p)) : null,
        tied ? places(s.tied_gain, 3) : null,
        places(s.bits_per_step, 3),
        places(s.edges, 0),
        r.spec ? places(s.seconds, 2) : null,
      ]),
    ),
    note(
      sentences(
        `${count(r.summaries[0].steps, "row")} were scored. One more bit per step makes each twice as likely.`,
        "± gives a 95% interval that allows for autocorrelation.",
        rivalled &&
          "Differences are paired row by row, and p is the chance of one so large between equally good models.",
        tied && "The gain at repeated values is the part from values that recur exactly, such as days without rain.",
      ),
    ),
  ];
}

// choices says what auto chose most often for each model.
function choices(rows) {
  return d3
    .groups(
      rows.filter((row) => row.chosen),
      (row) => row.model,
    )
    .map(([name, folds]) => {
      const [usual, times] = d3.greatest(
        d3.rollups(
          folds,
          (all) => all.length,
          (row) => row.chosen,
        ),
        ([, n]) => n,
      );
      return note(`In ${times} of ${count(folds.length, "fold")}, ${name} chose ${usual}.`);
    });
}

// verdict takes the title of its section, which is the first unless the experiment asked another question.
export function verdict(title, r, leads) {
  const part = section(title, lead(verdictWords(r, leads)), ranking(r), choices(r.rows ?? []));
  if (r.summaries.length < 2) return part;
  figure(
    part,
    { title: "How far behind the best", caption: "An interval that reaches 0 leaves the ranking open." },
    (width) => ({
      ...namedRows(width, {
        what: "model",
        label: "bits per step behind",
        items: r.summaries.slice(0, 60).map((s) => ({ name: s.title, ...s.behind, style: s.baseline ? 1 : 0 })),
      }),
      legend: ["model", "baseline"].map((name, k) => ({ name, kind: "dots", ...nthStyle(k) })),
    }),
  );
  return part;
}
