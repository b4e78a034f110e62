// Which classifier labels held-out recordings best.

import { choice } from "./controls.js";
import { lead, note, section } from "./dom.js";
import { figure } from "./figure.js";
import { count, listed, percent, pValue, sentences, unique } from "./format.js";
import { heatmap } from "./matrix.js";
import { shown, table } from "./table.js";
import { glossed } from "./words.js";

const right = (d) => d.label === d.predicted;

// signTest is McNemar's exact p: the chance of so uneven a split of the recordings that only one of two gets right.
function signTest(wins, losses) {
  const n = wins + losses;
  let logTerm = -n * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(wins, losses); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((n - k) / (k + 1));
  }
  return Math.min(2 * tail, 1);
}

// againstBest is the p of a lead, which must hold over the units that were held out as well as over the recordings.
function againstBest(best, c) {
  const key = (d) => JSON.stringify([d.fold, d.sequence]);
  const bestRight = new Map(best.decisions.map((d) => [key(d), right(d)]));
  const split = (own) => c.decisions.filter((d) => right(d) === own && bestRight.get(key(d)) === !own).length;
  return Math.max(signTest(split(true), split(false)), c.behind.p);
}

function classificationWords(ranked, { classify: { label }, models }) {
  const own = models.filter((m) => !m.baseline).map((m) => m.name);
  const titled = (c) => ({ title: c.model, baseline: !own.includes(c.model.split("/")[0]) });
  const [best, ...rivals] = ranked;
  const n = best.decisions.length;
  const commonest =
    d3.max(
      d3.groups(best.decisions, (d) => d.label),
      ([, all]) => all.length,
    ) / n;
  const close = rivals.filter((c) => againstBest(best, c) >= 0.05).map((c) => glossed(titled(c)));
  return sentences(
    `${glossed(titled(best))} tells the ${label} best: it is right for ${best.decisions.filter(right).length}`,
    `of ${count(n, "held-out recording")} (${percent(best.accuracy)}).`,
    `Always naming the commonest ${label} would be right for ${percent(commonest)}.`,
    close.length > 0 && `Its lead over ${listed(close)} could be chance.`,
  );
}

export function classification(r) {
  const { label, coarse } = r.spec.classify;
  const { tag } = r.spec.evaluate;
  const ranked = d3.sort(r.classification, (c) => -c.accuracy);
  const share = (x) => shown(x, percent(x));
  const row = (c, k) => [
    c.model,
    share(c.accuracy),
    share(c.coarse_accuracy),
    k ? shown(againstBest(ranked[0], c), pValue(againstBest(ranked[0], c))) : null,
  ];
  const part = section(
    "Classification",
    lead(classificationWords(ranked, r.spec)),
    table(["classifier", `right ${label}`, `right ${coarse}`, "p"], ranked.map(row)),
    note(`p tests the best one's lead. It is the larger of McNemar's, over recordings, and Student's, by ${tag}.`),
  );
  const model = choice(
    "classifier",
    ranked.map((c) => c.model),
  );
  const level = choice("label", [label, coarse].filter(Boolean));
  figure(
    part,
    {
      title: "Confusion",
      wide: true,
      controls: [model, level],
      caption: "Held-out recordings by their true and their predicted label.",
    },
    (width) => {
      const pairs = ranked[model.value].decisions.map((d) =>
        level.value ? [d.coarse_label, d.coarse_predicted] : [d.label, d.predicted],
      );
      const names = unique(d3.transpose(pairs).flat());
      const cells = d3
        .flatRollup(pairs, (all) => all.length, ...[0, 1].map((end) => (pair) => names.indexOf(pair[end])))
        .map(([row, column, value]) => ({ row, column, value }));
      return heatmap(Math.min(width, 680), {
        rows: names,
        columns: names,
        cells,
        rowTitle: "true",
        columnTitle: "predicted",
        name: "recordings",
        numbers: true,
        range: [1, d3.max(cells, (cell) => cell.value)],
        format: d3.format(".0f"),
      });
    },
  );
}
