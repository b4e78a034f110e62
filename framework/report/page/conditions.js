// Which edges differ between conditions.

import { lead, note, section } from "./dom.js";
import { edgeName } from "./edges.js";
import { figure } from "./figure.js";
import { count, fixed, known, listed, percent, pValue, sentences } from "./format.js";
import { heatmap } from "./matrix.js";
import { shown, table } from "./table.js";

const LEVEL = 0.05;

function conditionWords(c, sure) {
  const edges = count(c.differences?.length ?? 0, "edge");
  const between = `between ${listed(c.conditions)}`;
  if (c.design === "unreplicated") {
    return `Without replicates, the differences of the ${edges} ${between} are described and not tested.`;
  }
  return sentences(
    `${sure.length} of ${edges} ${sure.length === 1 ? "differs" : "differ"} ${between},`,
    "at a false discovery rate of 5%.",
    sure.length > 0 && `The surest is ${edgeName(sure[0])} at lag ${sure[0].lag}.`,
    c.noise_differs && "But the conditions differ in their level of noise, which alone changes partial correlations.",
  );
}

export function conditions(c) {
  const differences = c.differences ?? [];
  const sure = differences.filter((d) => known(d.q) && d.q <= LEVEL);
  const row = (d) => [edgeName(d), d.lag, shown(d.q, pValue(d.q)), ...d.correlations.map((x) => shown(x, fixed(x)))];
  const each = (values) => listed(c.conditions.map((name, k) => `${values[k]} in ${name}`));
  const part = section(
    "Conditions",
    lead(conditionWords(c, sure)),
    differences.length > 0 && table(["edge", "lag", "q", ...c.conditions], differences.map(row)),
    note(
      sentences(
        "Under each condition is the edge's partial correlation, given the child's other parents.",
        c.units && c.design !== "unreplicated" && `The design is ${c.design}, by ${c.unit}: ${each(c.units)}.`,
        c.noise && `The share of variance that could be noise is ${each(c.noise.map((share) => percent(share, 0)))}.`,
      ),
    ),
  );
  figure(
    part,
    {
      title: "Each model on each condition",
      caption: "Bits per step on the last quarter of a condition. Compare within a column.",
    },
    (width) =>
      heatmap(width, {
        rows: c.conditions,
        columns: c.conditions,
        rowTitle: "fitted on",
        columnTitle: "scored on",
        name: "bits per step",
        numbers: true,
        cells: c.bits_per_step.flatMap((bits, row) => bits.map((value, column) => ({ row, column, value }))),
      }),
  );
}
