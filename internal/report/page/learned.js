// What a model learned: its graph, its marginals and its samples.

function learned(portraits) {
  const picked = choice("model", portraits.map((p) => [p.title, p.group].filter(Boolean).join(": ")));
  const config = note("");
  const describe = () => (config.textContent = portraits[picked.value].config + ".");
  picked.input.addEventListener("input", describe);
  describe();
  const part = section("What was learned", el("div", { class: "controls" }, picked.node), config);
  // A consensus has a graph alone, and borrows the rest from its model's first group.
  const current = () => (portraits[picked.value].marginals ? portraits[picked.value] : portraits.find((p) => p.title === portraits[picked.value].title));
  if (portraits.some((p) => p.graph)) network(part, () => portraits[picked.value].graph, [picked]);

  const variable = choice("variable", current().marginals.map((m) => m.name));
  figure(part, {
    title: "Marginal against the data", controls: [variable], watch: [picked],
    caption: "Distribution functions as normal scores, on which scale a Gaussian is a line and the tails show. (Figure 3.)",
  }, (width) => {
    const m = current().marginals[variable.value];
    const reach = most((m.data ?? [3]).map(Math.abs)) + 0.7;
    const inside = (m.x ?? []).map((_, i) => i).filter((i) => Math.abs(m.gaussian[i]) <= reach);
    const line = m.x ? [-reach, reach].map((z) => m.x[0] + ((z - m.gaussian[0]) * (m.x.at(-1) - m.x[0])) / (m.gaussian.at(-1) - m.gaussian[0])) : [];
    return chart(width, { x: m.name + (current().filtered ? " (after the filter)" : ""), y: "normal score", yAxis: { range: [-reach, reach] }, series: [
      { name: "model", kind: "line", x: m.x ?? [], y: m.model },
      { name: "Gaussian", kind: "line", x: inside.length ? line : [], y: [-reach, reach] },
      { name: "data", kind: "dots", style: 4, x: m.x ?? [], y: m.data },
    ].filter((s) => s.x.length) });
  });
  if (!current().pair) return;
  figure(part, { title: "Samples against the data", watch: [picked], caption: "Rows of the most closely joined pair, from the data and drawn from the model. (Figure 1.)" }, (width) => {
    const pair = current().pair;
    // A lone jump would squeeze all else into a corner.
    const inside = [0, 1].map((k) => {
      const sorted = [...(pair.data[k] ?? [])].sort((a, b) => a - b);
      const [low, high] = [sorted[Math.floor(sorted.length * 0.02)], sorted[Math.floor(sorted.length * 0.98)]];
      return (x) => !(high > low) || (x >= 2 * low - high && x <= 2 * high - low);
    });
    let outside = 0;
    const series = ["data", "model"].map((name) => {
      const [x, y] = pair[name].map((column) => column ?? []);
      const kept = x.map((_, i) => i).filter((i) => inside[0](x[i]) && inside[1](y[i]));
      outside += x.length - kept.length;
      return { name, kind: "dots", x: kept.map((i) => x[i]), y: kept.map((i) => y[i]) };
    });
    return { ...chart(width, { x: pair.names[0], y: pair.names[1], series }), caption: outside ? `${outside} far points are left out.` : "" };
  });
}
