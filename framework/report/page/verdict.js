// Which model predicts best, by how much and how surely.

import { el, lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { count, fixed, listed, pValue, sentences } from "./format.js";
import { namedRows, ring } from "./rows.js";
import { nthStyle } from "./style.js";
import { shown, table } from "./table.js";
import { baselineList, glossed, isDefined, traitList } from "./words.js";

export const GAIN = "gain (bits per step)";

// bestVariants returns the best sweep value of each model, the best model first.
export const bestVariants = (r) => d3.groups(r.summaries ?? [], (s) => s.model).map(([, variants]) => variants[0]);

// unitOf returns the tag whose values were held out whole, if any were.
export const unitOf = (r) => r.units?.length > 1 && r.spec.evaluate.tag;

// leadsByUnit returns the best model's lead over another in each of those values.
const leadsByUnit = (r, s) =>
  (r.units ?? []).map((name, k) => ({ name, value: r.summaries[0].by_unit[k] - s.by_unit[k] }));

function gainWords({ mean, low, high }) {
  const amount = `${fixed(Math.abs(mean))} bits per step`;
  if (low > 0) return `gains ${amount} over independent Gaussians`;
  if (high < 0) return `loses ${amount} to independent Gaussians`;
  return mean > 0.005
    ? `gains ${amount} over independent Gaussians, which could be chance`
    : "does no better than independent Gaussians";
}

function verdictWords(r, leads) {
  const [best, ...rivals] = bestVariants(r);
  if (!r.spec) return `On these data, ${best.title} ${gainWords(best.gain)}.`;
  if (!rivals.length) return `On the held-out rows, ${best.title} ${gainWords(best.gain)}.`;
  const margin = (s) => `${fixed(s.behind.mean)} bits (${fixed(s.behind.low)} to ${fixed(s.behind.high)})`;
  const close = rivals.filter((s) => s.behind.p >= 0.05);
  const closeNames = listed(close.map(glossed));
  const beaten = rivals.filter((s) => s.behind.p < 0.05);
  const baseline = beaten.find((s) => s.baseline);
  const name = best.baseline ? `The baseline ${glossed(best)}` : best.title;
  const groups = r.groups.length > 1 ? (leads?.(best, rivals[0]) ?? []) : [];
  const lost = groups.filter((group) => group.high < 0).map((group) => group.name);
  const won = leadsByUnit(r, rivals[0]).filter(({ value }) => value > 0);
  return sentences(
    close.length
      ? `${name} scores best on the held-out rows, but its lead over ${closeNames} could be chance.`
      : `${name} predicts the held-out rows best, ahead of ${glossed(beaten[0])} by ${margin(beaten[0])}.`,
    unitOf(r) && `By ${unitOf(r)}, it leads ${rivals[0].title} in ${won.length} of ${r.units.length}.`,
    `It ${gainWords(best.gain)}.`,
    baseline &&
      !best.baseline &&
      !close.some((s) => s.baseline) &&
      baseline !== rivals[0] &&
      `The best baseline, ${glossed(baseline)}, is behind by ${margin(baseline)}.`,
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
        unitOf(r)
          ? `± gives a 95% interval over the ${r.units.length} values of ${unitOf(r)}, each of which counts once.`
          : "± gives a 95% interval that allows for autocorrelation.",
        rivalled && "Differences are paired, and p is the chance of one so large between equally good models.",
        tied && "The gain at repeated values is the part from values that recur exactly, such as zeros.",
      ),
    ),
  ];
}

// models says what each model and baseline of a spec is.
export function models(r) {
  const all = bestVariants(r);
  const simple = all.filter((s) => s.baseline && isDefined(s.model));
  const baselines = [...simple.map((s) => s.model), ...(r.classification ? ["knn"] : [])];
  const describe = (s) => [
    el("h3", {}, s.title),
    s.auto && note("Its parts were chosen in each fold, by validation inside the training rows."),
    traitList(s.traits, s.folds),
  ];
  section(
    "The models",
    ...all.filter((s) => !simple.includes(s)).map(describe),
    baselines.length > 0 && [el("h3", {}, "Baselines"), baselineList(baselines)],
  );
}

// verdict takes the title of its section, which is the first unless the experiment asked another question.
export function verdict(title, r, leads) {
  const part = section(title, lead(verdictWords(r, leads)), ranking(r));
  if (r.summaries.length < 2) return part;
  figure(
    part,
    { title: "How far behind the best", caption: "An interval that reaches 0 leaves the ranking open." },
    (width) => ({
      ...namedRows(width, {
        what: "model",
        label: "bits per step behind",
        items: r.summaries
          .slice(0, 60)
          .map((s) => ({ name: s.title, ...s.behind, style: s.baseline ? 1 : 0, others: leadsByUnit(r, s) })),
      }),
      legend: [
        ...["model", "baseline"].map((name, k) => ({ name, kind: "dots", ...nthStyle(k) })),
        ...(unitOf(r) ? [ring(`one ${unitOf(r)}`)] : []),
      ],
    }),
  );
  return part;
}
