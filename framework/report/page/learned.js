// What a model learned: its graph, its marginals and its samples.

import { chart } from "./chart.js";
import { choice } from "./controls.js";
import { el, note, section } from "./dom.js";
import { factors } from "./factors.js";
import { figure } from "./figure.js";
import { count, known, sentences, unique } from "./format.js";
import { network } from "./network.js";
import { timeline } from "./timeline.js";
import { findingList, traitList } from "./words.js";

const CONSENSUS = "The consensus has the edges that at least half of the groups' graphs hold.";

function explainEdges(portrait) {
  const has = (field) => portrait.graph.edges.some((e) => known(e[field]));
  const meaning = portrait.marginals
    ? "Confidence is the share of fits to resampled data that hold the edge."
    : "Confidence is the share of the groups whose own graph holds the edge; it is not a test.";
  return sentences(
    has("weight") && "Weight is the partial correlation given the other parents.",
    "Bits are what each step loses without the edge.",
    has("confidence") && meaning,
    has("direction_confidence") &&
      "Direction is the share of those in which it points this way; under 75%, no arrow is drawn.",
    has("q") && "q is the false discovery rate.",
    portrait.graph.note && `Note: ${portrait.graph.note}.`,
  );
}

const axisName = (name, filtered) => (filtered?.includes(name) ? `${name}, after the filters` : name);

function marginal(width, m, filtered) {
  if (!m.x) return { caption: "This variable does not vary." };
  const reach = d3.max(m.data, Math.abs) + 0.7;
  const inside = (scores) => scores.map((z) => (Math.abs(z) <= 2 * reach ? z : null));
  return chart(width, {
    x: axisName(m.name, filtered),
    y: "normal score",
    yAxis: { range: [-reach, reach] },
    series: [
      { name: "model", kind: "line", x: m.x, y: m.model },
      { name: "Gaussian", kind: "line", x: m.x, y: inside(m.gaussian) },
      { name: "data", kind: "dots", style: 0, colour: "currentColor", x: m.x, y: m.data },
    ],
  });
}

function samples(width, { pair, filtered }) {
  // A lone jump would squeeze all else into a corner.
  const inside = pair.data.map((column) => {
    const [low, high] = [0.02, 0.98].map((p) => d3.quantile(column ?? [], p));
    return (x) => !(high > low) || (x >= 2 * low - high && x <= 2 * high - low);
  });
  let outside = 0;
  const series = ["data", "model"].map((name) => {
    const all = d3.zip(...pair[name].map((column) => column ?? []));
    const kept = all.filter(([x, y]) => inside[0](x) && inside[1](y));
    outside += all.length - kept.length;
    return { name, kind: "dots", x: kept.map(([x]) => x), y: kept.map(([, y]) => y) };
  });
  return {
    ...chart(width, {
      x: axisName(pair.names[0], filtered),
      y: axisName(pair.names[1], filtered),
      series,
      scatter: true,
    }),
    caption: outside > 0 && `${count(outside, "far point is", "far points are")} left out.`,
  };
}

// learned opens on the best model, and on the consensus of its groups if there is one. With dated, it draws
// the findings that have dates.
export function learned(portraits, ranking, dated) {
  const titles = d3.sort(unique(portraits.map((p) => p.title)), (title) =>
    ranking.includes(title) ? ranking.indexOf(title) : Infinity,
  );
  const model = choice("model", titles);
  const group = choice("group", []);
  const own = () =>
    d3.sort(
      portraits.filter((p) => p.title === model.option),
      (p) => Boolean(p.marginals),
    );
  const current = () => own()[group.value];
  // A consensus has a graph alone, and borrows the rest from the first group.
  const fitted = () => (current().marginals ? current() : own().find((p) => p.marginals));
  const about = el("div");
  const describe = () => {
    group.offer(own().map((p) => p.group));
    const confident = portraits.find(
      (p) =>
        p.marginals && p.title.split("/")[0] === model.option.split("/")[0] && known(p.graph?.edges[0]?.confidence),
    );
    about.replaceChildren(
      current().traits ? traitList(current().traits) : note(CONSENSUS),
      confident && confident.title !== model.option
        ? note(`The bootstrap's confidences are under ${confident.title}.`)
        : "",
      ...findingList(current().findings),
    );
  };
  const watch = [model, group];
  for (const control of watch) control.node.addEventListener("input", describe);
  describe();
  const part = section("What was learned", el("div", { class: "controls" }, model.node, group.node), about);
  if (dated && portraits.some((p) => p.timeline)) timeline(part, () => current().timeline, watch);
  const graph = () =>
    current().graph && {
      ...current().graph,
      measure: "bits",
      timeless: Boolean(current().graph.note),
      explanation: explainEdges(current()),
    };
  if (portraits.some((p) => p.graph?.names.length > 1 || p.graph?.edges.length)) network(part, graph, { watch });
  if (portraits.some((p) => p.graph?.hidden)) factors(part, graph, watch);

  const borrowed = (drawn) => ({
    ...drawn,
    caption: sentences(fitted() !== current() && `For the group ${fitted().group}.`, drawn.caption),
  });
  const variable = choice("variable", []);
  figure(
    part,
    {
      title: "Marginal against the data",
      controls: [variable],
      watch,
      caption: "Distribution functions as normal scores, on which scale a Gaussian is a line and the tails show.",
    },
    (width) => {
      variable.offer(fitted().marginals.map((m) => m.name));
      return borrowed(marginal(width, fitted().marginals[variable.value], fitted().filtered));
    },
  );
  if (!fitted().pair) return;
  figure(
    part,
    {
      title: "Samples against the data",
      watch,
      caption: "Rows of the most closely joined pair, from the data and drawn from the model.",
    },
    (width) => (fitted().pair ? borrowed(samples(width, fitted())) : {}),
  );
}
