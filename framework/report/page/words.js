// Models and findings in the field's words.

import { el, note } from "./dom.js";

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

// The scorer and the search are how a model was found, and not what it is.
const ASPECTS = {
  filter: "Over time",
  marginal: "Distributions",
  process: "Dependence",
  copula: "Form of the links",
  lags: "Links reach to",
};

const TERMS = [
  ["point mass", "A point mass is a value that recurs exactly, and so has a probability of its own."],
  ["edges adjusted", "Edges are adjusted so that what merely moves two series alike does not join them."],
];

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

// traitList describes a model part by part, and says which parts only some of so many folds had. Its settings are
// folded away.
export function traitList(traits, folds) {
  const share = (n) => (n < folds ? ` — in ${n} of ${folds} folds` : "");
  const describe = ([kind, own]) => [
    ASPECTS[kind],
    ...d3
      .rollups(
        own,
        (same) => d3.sum(same, (trait) => trait.folds ?? Infinity),
        (trait) => trait.words,
      )
      .map(([words, n]) => el("div", {}, words, el("strong", {}, share(n)))),
  ];
  const setting = (trait) => [
    trait.kind,
    el("code", {}, trait.name),
    ` ${[!ASPECTS[trait.kind] && trait.words, trait.options].filter(Boolean).join("; ")}${share(trait.folds)}`,
  ];
  return el(
    "div",
    {},
    definitions(
      d3
        .groups(
          traits.filter((trait) => ASPECTS[trait.kind]),
          (trait) => trait.kind,
        )
        .map(describe),
    ),
    el("details", {}, el("summary", {}, "Settings"), definitions(traits.map(setting))),
  );
}

export function findingList(findings) {
  if (!findings?.length) return [];
  const terms = TERMS.filter(([term]) => findings.some((finding) => finding.includes(term)));
  const items = findings.map((finding) => el("li", {}, finding));
  return [el("h3", {}, "Found in the data"), el("ul", {}, items), ...terms.map(([, meaning]) => note(meaning))];
}
