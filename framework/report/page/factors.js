// Hidden factors, by their loadings.

import { choice } from "./controls.js";
import { signLegend, signOf } from "./edges.js";
import { figure } from "./figure.js";
import { listed, percent, sentences } from "./format.js";
import { placeMap } from "./map.js";
import { rankedBars } from "./rows.js";

const LOADING = "loading";

function factorWords(name, items) {
  const strongest = d3.sort(items, (item) => -Math.abs(item.mean));
  const strong = strongest.filter((item) => Math.abs(item.mean) >= Math.abs(strongest[0].mean) / 2);
  const [along, against] = [1, -1].map((sign) =>
    strong
      .filter((item) => sign * item.mean > 0)
      .slice(0, 4)
      .map((item) => item.name),
  );
  return sentences(
    `Factor ${name} accounts for ${percent(
      d3.mean(items, (item) => item.mean ** 2),
      0,
    )} of the variance.`,
    along.length > 0 && `It raises ${listed(along)} most.`,
    against.length > 0 && `It lowers ${listed(against)} most.`,
  );
}

// factors draws those of the graph that current returns.
export function factors(part, current, watch) {
  const factor = choice("factor", []);
  const view = choice("as", []);
  figure(part, { title: "Hidden factors", beside: true, controls: [factor, view], watch }, (width) => {
    const g = current();
    factor.offer((g?.hidden ?? []).map((_, k) => String(k + 1)));
    view.offer(g?.hidden && g.positions ? ["map", "bars"] : []);
    if (!g?.hidden) return { caption: "This model has none." };
    const loadings = new Map(d3.zip(g.names, g.hidden[factor.value]));
    const items = [...loadings].map(([name, mean]) => ({ name, mean, colour: signOf({ weight: mean }).colour }));
    const bars = rankedBars(width, { what: "variable", label: LOADING, items });
    const drawn = view.option === "map" ? placeMap(width, { ...g, loadings }, g.names, [], []) : bars;
    const signs = items.filter((item) => item.mean).map((item) => ({ weight: item.mean }));
    return {
      ...bars,
      svg: drawn.svg,
      legend: signLegend(signs, "band"),
      caption: sentences(
        factorWords(factor.option, items),
        "A hidden factor is a cause that many variables share, and a loading is one's correlation with it.",
        "The network has only the links that the factors leave.",
        drawn.caption,
      ),
    };
  });
}
