// Models against one another: group by group, and by their number of parents.

import { chart } from "./chart.js";
import { choice } from "./controls.js";
import { figure } from "./figure.js";
import { count, known, sentences } from "./format.js";
import { namedRows, ring } from "./rows.js";
import { MOST_SERIES } from "./style.js";
import { bestVariants, GAIN, unitOf } from "./verdict.js";

// leadsOf returns the function that gives one model's lead over another in each group or fold.
export function leadsOf({ models, parts, units, leads }) {
  return (a, b) => {
    const [i, j] = [a, b].map((s) => models.indexOf(s.title));
    return parts.map((name, k) => {
      const numbers = i === j ? [0, 0, 0] : leads[Math.max(i, j)][Math.min(i, j)][k];
      const [mean, one, other, ...byUnit] = numbers.map((x) => (i > j ? x : -x));
      const others = byUnit.length > 1 ? byUnit.map((value, u) => ({ name: units[k][u], value })) : [];
      return { name, mean, low: Math.min(one, other), high: Math.max(one, other), others };
    });
  };
}

export function partByPart(part, r, leads, compared) {
  const models = bestVariants(r).filter((s) => compared.includes(s.title));
  const titles = models.map((s) => s.title);
  const first = choice("model", titles);
  const second = choice("against", titles, 1);
  const noun = r.groups.length > 1 ? "group" : "fold";
  const unit = noun === "group" && unitOf(r);
  figure(
    part,
    {
      title: `Model against model, by ${noun}`,
      controls: [first, second],
      caption: sentences(
        r.spec.sweeps && "Each model is at its best sweep value.",
        `The lines are 95% intervals, ${unit ? `judged by ${unit}` : `for the rows of that ${noun} alone`}.`,
      ),
    },
    (width) => {
      const all = leads(models[first.value], models[second.value]);
      const items = noun === "group" ? d3.sort(all, (item) => -item.mean) : all;
      const ahead = items.filter((item) => item.low > 0).length;
      const behind = items.filter((item) => item.high < 0).length;
      return {
        ...namedRows(width, { what: noun, label: "lead (bits per step)", items }),
        legend: unit ? [ring(`one ${unit}`)] : [],
        caption: sentences(
          `${first.option} is clearly ahead in ${ahead} of ${count(items.length, noun)},`,
          `clearly behind in ${behind}, and within chance in ${items.length - ahead - behind}.`,
        ),
      };
    },
  );
}

// parentSweeps returns the runs of variants that differ in max_parents alone.
function parentSweeps(r) {
  return r.spec.models.flatMap((m) => {
    const own = r.summaries.filter((s) => s.model === m.name && known(s.max_parents));
    const sweep = (r.spec.sweeps ?? []).find(
      (name) => own.length > 1 && own.every((s) => Number(s.sweep?.[name]) === s.max_parents),
    );
    if (!sweep) return [];
    const label = (s) =>
      s.title
        .split("/")
        .filter((word) => word !== `${sweep}=${s.sweep[sweep]}`)
        .join("/");
    return d3
      .groups(own, label)
      .map(([name, variants]) => ({ name, variants: d3.sort(variants, (s) => s.max_parents) }));
  });
}

export function byParents(part, r) {
  const sweeps = parentSweeps(r);
  if (!sweeps.length) return;
  const levels = r.summaries.filter((s) => !sweeps.some((sweep) => sweep.variants.includes(s))).slice(0, MOST_SERIES);
  figure(
    part,
    {
      title: "Gain against parents",
      caption: "Models without a sweep over the most parents of a variable are level lines.",
    },
    (width) =>
      chart(width, {
        x: "most parents",
        y: GAIN,
        xAxis: { whole: true },
        series: [
          ...sweeps.map(({ name, variants }) => ({
            name,
            kind: "both",
            x: variants.map((v) => v.max_parents),
            y: variants.map((v) => v.gain.mean),
          })),
          ...levels.map((s) => ({ name: s.title, kind: "level", y: [s.gain.mean] })),
        ],
      }),
  );

  const fromNone = sweeps.filter(({ variants }) => variants[0].max_parents === 0);
  if (!fromNone.length) return;
  const shares = ({ name, variants }) => {
    const whole = variants.at(-1).gain.mean - variants[0].gain.mean || 1;
    const y = d3.pairs(variants, (fewer, more) => (100 * (more.gain.mean - fewer.gain.mean)) / whole);
    return { name, kind: "bars", x: variants.slice(1).map((v) => v.max_parents), y };
  };
  figure(
    part,
    { title: "What each further parent adds", caption: "As a share of what the most parents gain over none." },
    (width) =>
      chart(width, {
        x: "most parents",
        y: "share of the gain (%)",
        xAxis: { whole: true },
        series: fromNone.map(shares),
      }),
  );
}
