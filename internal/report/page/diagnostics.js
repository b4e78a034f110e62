// Whether a model's conditional distributions are right, and where its bits are.

function diagnostics(r) {
  const models = (r.summaries ?? []).filter((s) => s.diagnostics);
  if (!models.length) return;
  const [model, variable] = [choice("model", models.map((s) => s.title)), choice("variable", ["all", ...r.variables])];
  const part = section("Diagnostics", el("div", { class: "controls" }, model.node, variable.node));
  const watch = [model, variable];
  const chosen = (field) => models[model.value].diagnostics[field].filter((row, j) => row[0] > 0 && (variable.value === 0 || j === variable.value - 1));

  figure(part, { title: "Calibration", watch, caption: "Where the values fell in their predicted distributions. Even bars are right; high ends mean tails that are too thin." }, (width) => {
    const all = models[model.value].diagnostics.counts.filter((_, j) => variable.value === 0 || j === variable.value - 1);
    const counts = all[0].map((_, bin) => sum(all.map((row) => row[bin])));
    return chart(width, { x: "tenth of the distribution", y: "share of values (%)", xAxis: { whole: true }, series: [
      { name: "seen", kind: "bars", x: counts.map((_, k) => k + 1), y: counts.map((count) => (100 * count) / (sum(counts) || 1)) },
      { name: "expected", kind: "level", y: [100 / counts.length], style: 4 },
    ] });
  });
  figure(part, { title: "Autocorrelation left", watch, caption: "Of the innovations, and of their squares. The first suggests more lags, the second a filter." }, (width) => {
    const lags = models[model.value].diagnostics.products[0].slice(1).map((_, k) => r.horizon + k);
    const mean = (rows) => lags.map((_, k) => sum(rows.map((row) => row[k + 1] / row[0])) / (rows.length || 1));
    const noise = 2 / Math.sqrt(Math.max(most(models[model.value].diagnostics.counts.map(sum)), 1));
    return chart(width, { x: "lag", y: "autocorrelation", xAxis: { whole: true }, series: [
      { name: "chance, for one variable", kind: "band", style: 4, x: lags, low: lags.map(() => -noise), high: lags.map(() => noise) },
      { name: "innovations", kind: "both", style: 0, x: lags, y: mean(chosen("products")) },
      { name: "squares", kind: "both", style: 1, x: lags, y: mean(chosen("squares")) },
    ] });
  });
  figure(part, { title: "Gain by variable", watch: [model], caption: "A parent's share of a dependence is counted with its child." }, (width) => {
    const s = models[model.value];
    const items = r.variables.map((name, j) => ({ name, mean: s.diagnostics.gain[j] / s.steps })).sort((a, b) => b.mean - a.mean);
    const drawn = items.length <= 20
      ? intervals(width, GAIN, items.map((item) => ({ ...item, low: Math.min(item.mean, 0), high: Math.max(item.mean, 0), style: 0 })))
      : chart(width, { x: "variables, by rank", y: GAIN, xAxis: { whole: true }, series: [{ name: s.title, quiet: true, kind: "bars", x: items.map((_, k) => k + 1), y: items.map((item) => item.mean), tips: items.map((item) => item.name) }] });
    const ties = Math.abs(s.tied_gain) > s.gain.mean / 200 && s.gain.mean > 0 ? `${percent(s.tied_gain / s.gain.mean, 0)} of the gain comes from tied values.` : "";
    return { svg: drawn.svg, rows: [["variable", GAIN], ...items.map((item) => [item.name, item.mean])], caption: ties };
  });
  figure(part, { title: "Gain over time", watch: [model], caption: "The scored rows in order, group after group and fold after fold." }, (width) => {
    const shown = unique([models[model.value], models.find((s) => s.baseline) ?? models[0]]);
    return chart(width, { x: "share of the scored rows (%)", y: GAIN, series: shown.map((s) => ({ name: s.title, kind: "line", x: s.over_time.map((_, k) => (100 * (k + 0.5)) / s.over_time.length), y: s.over_time })) });
  });
}
