// Models and findings in the field's words.

import { el } from "./dom.js";

// Each baseline has a few words for a sentence, and a definition.
const BASELINES = new Map([
  ["independent", ["independent Gaussians", "Each variable is Gaussian, and unrelated to the others and to the past."]],
  ["mvg", ["one multivariate Gaussian", "The variables are correlated, and every row is unrelated to the past."]],
  [
    "tmvg",
    ["a vector autoregression", "Every variable is linear in the past of all, with correlated Gaussian errors."],
  ],
  [
    "dbn",
    [
      "a Gaussian network",
      "In a dynamic Bayesian network each variable is linear in a few others, now or earlier, with Gaussian errors.",
    ],
  ],
  ["dcc", ["DCC-GARCH", "Each variable's volatility, and their correlations, follow the recent rows."]],
  ["knn", ["nearest neighbours", "The three recordings with the closest means and deviations vote."]],
  ["seasonal naive", ["the last cycle again", "Its errors are Gaussian, and as large as they were in the past."]],
  ["fhs", ["filtered historical simulation", "Past returns are rescaled to today's volatility."]],
  ["historical", ["historical simulation", "Each return of the window is as likely as any other."]],
  ["ewma", ["RiskMetrics", "Losses are Gaussian, with an exponentially weighted variance."]],
]);

const ASPECTS = {
  filter: "First taken out",
  marginal: "Each variable alone",
  process: "Their dependence",
  copula: "Form of each link",
  scorer: "Links are judged by",
  search: "Links are sought by",
  lags: "Links reach back to",
};

// glossed is the title of a model, with a few words on it if it is a baseline.
export function glossed({ title, baseline }) {
  const [gloss] = (baseline && BASELINES.get(title.split("/")[0])) || [];
  return gloss ? `${title} (${gloss})` : title;
}

const definitions = (pairs) =>
  el(
    "dl",
    {},
    pairs.flatMap(([term, ...meaning]) => [el("dt", {}, term), el("dd", {}, meaning)]),
  );

export const isDefined = (name) => BASELINES.has(name);

// baselineList defines those of the names that are baselines.
export function baselineList(names) {
  const define = (name) => {
    const [gloss, definition] = BASELINES.get(name);
    return [name, `${gloss[0].toUpperCase()}${gloss.slice(1)}. ${definition}`];
  };
  return definitions(names.filter(isDefined).map(define));
}

// traitList describes a model part by part. It says which parts only some of so many folds had.
export const traitList = (traits, folds) =>
  definitions(
    (traits ?? []).map((trait) => [
      ASPECTS[trait.kind] ?? trait.kind,
      trait.folds < folds && el("strong", {}, `in ${trait.folds} of ${folds} folds: `),
      `${trait.words} `,
      el("code", {}, `${trait.kind} ${trait.name}`),
    ]),
  );

export function findingList(findings) {
  if (!findings?.length) return [];
  const items = findings.map((finding) => el("li", {}, finding));
  return [el("h3", {}, "Found in the data"), el("ul", {}, items)];
}
