// Classification, conditions, backtests and spectra.

function classification(r) {
  const { label, coarse } = r.spec.classify;
  const part = section("Classification", table(["classifier", label, coarse].filter(Boolean),
    r.classification.map((c) => [c.model, percent(c.accuracy), coarse && percent(c.coarse_accuracy)].filter(Boolean))));
  const [model, level] = [choice("classifier", r.classification.map((c) => c.model)), choice("label", [label, coarse].filter(Boolean))];
  figure(part, { title: "Confusion", wide: true, controls: [model, level], caption: "Held-out recordings by their true and their predicted label." }, (width) => {
    const pairs = r.classification[model.value].decisions.map((d) => (level.value ? [d.coarse_label, d.coarse_predicted] : [d.label, d.predicted]));
    const names = unique([...pairs.map((pair) => pair[0]), ...pairs.map((pair) => pair[1])]);
    const cells = [...Map.groupBy(pairs, (pair) => JSON.stringify(pair)).values()].map((all) => ({ row: names.indexOf(all[0][0]), column: names.indexOf(all[0][1]), value: all.length }));
    const largest = most(cells.map((c) => c.value));
    return heatmap(Math.min(width, 680), { rows: names, columns: names, cells, rowTitle: "true", columnTitle: "predicted", valueTitle: "recordings", numbers: true, shade: (n) => n / largest });
  });
}

function conditions(c) {
  const sure = (c.differences ?? []).filter((d) => d.q <= 0.05);
  const part = section("Conditions", el("p", {}, `${sure.length} of ${c.differences?.length ?? 0} edges differ between the conditions by more than within them, at a false discovery rate of 5%.`));
  if (sure.length) {
    part.append(table(["edge", "lag", "q", ...c.conditions], sure.slice(0, 40).map((d) => [`${d.from} → ${d.to}`, d.lag, pValue(d.q), ...d.correlations.map((x) => fixed(x))])),
      note("The columns hold partial correlations. differences.csv has all edges."));
  }
  figure(part, { title: "Each model on each condition", caption: "Bits per step on the last quarter of a condition. Compare within a column." }, (width) => heatmap(width, {
    rows: c.conditions, columns: c.conditions, rowTitle: "fitted on", columnTitle: "scored on", valueTitle: "bits per step", numbers: true,
    cells: c.bits_per_step.flatMap((bits, row) => bits.map((value, column) => ({ row, column, value }))),
  }));
}

function backtest(b) {
  const [ours] = b.methods;
  const part = section("Backtest",
    el("p", { class: "lead" }, `The loss exceeded the ${brief(100 * b.level)}% value at risk on ${ours.violations} of ${ours.days} days (${percent(ours.violation_rate, 2)}). ` +
      (ours.kupiec_p < 0.05 ? "That is not the stated rate." : "That agrees with the stated rate.")),
    table(["method", "violations", "rate", "Kupiec p", "Christoffersen p", "shortfall p", "Basel zone", "quantile loss"], b.methods.map((m) =>
      [m.name, m.violations, percent(m.violation_rate, 2), pValue(m.kupiec_p), pValue(m.christoffersen_p), pValue(m.shortfall_p), m.basel_zone, percent(m.quantile_loss, 4)])),
    note(`As of ${b.as_of}. Fitted every ${b.refit} days to the ${b.window} before: ${b.model}.`));
  const method = choice("method", b.methods.map((m) => m.name));
  figure(part, { title: "Losses and value at risk", wide: true, controls: [method] }, (width) => {
    const [days, limit] = [b.losses.map((_, k) => k), b.var[method.value]];
    const over = days.filter((k) => b.losses[k] > limit[k]);
    return chart(width, { x: "day", y: "loss (% of value)", height: 380, xAxis: { whole: true, range: [0, days.length * 1.04] }, label: (k) => b.times[Math.round(k)] ?? "", series: [
      { name: "loss", kind: "line", thin: true, style: 6, x: days, y: b.losses.map((x) => 100 * x) },
      { name: "value at risk", kind: "line", thin: true, style: 4, x: days, y: limit.map((x) => 100 * x) },
      { name: "violation", kind: "dots", style: 1, x: over, y: over.map((k) => 100 * b.losses[k]) },
    ] });
  });
}

function spectra(s) {
  const unit = s.rate ? "frequency (Hz)" : "frequency (cycles per step)";
  const pairs = s.pairs ?? [];
  const part = section("Spectrum",
    el("p", { class: "lead" }, `The graph of these ${s.names.length} series has ${s.graph.edges.length} edges, and tests join ${pairs.filter((p) => p.joined).length} pairs given all others.`),
    note(`The window is r = ${fixed(s.r, 1)} frequencies wide, with ${fixed(s.df, 1)} degrees of freedom.`));
  network(part, () => s.graph);
  const series = choice("series", ["first seven", ...s.names]);
  figure(part, { title: "Spectra", controls: [series], caption: "One-sided power spectral density." }, (width) => chart(width, {
    x: unit, y: "density", yAxis: { log: true },
    series: s.names.map((name, j) => ({ name, kind: "line", x: s.frequencies, y: s.power[j] })).filter((_, j) => (series.value ? j === series.value - 1 : j < 7)),
  }));
  if (!pairs.length) return;
  const curves = pairs.filter((p) => p.partial_curve);
  const pair = choice("pair", curves.map((p) => `${s.names[p.a]}, ${s.names[p.b]}`));
  figure(part, { title: "Coherence", controls: [pair], caption: "Squared magnitudes, the strongest pairs first. Partial coherence is what all other series leave unexplained." }, (width) => chart(width, {
    x: unit, y: "coherence", yAxis: { range: [0, 1] },
    series: [["coherence", "coherence_curve"], ["partial coherence", "partial_curve"]].map(([name, field]) => ({ name, kind: "line", x: s.frequencies, y: curves[pair.value][field] })),
  }));
  const [band, kind] = [choice("band", s.bands), choice("of", ["coherence", "partial coherence"])];
  figure(part, { title: "Coherence by band", wide: true, controls: [band, kind], caption: "Darker is nearer 1." }, (width) => heatmap(Math.min(width, 760), {
    rows: s.names, columns: s.names, rowTitle: "series", columnTitle: "series", valueTitle: "mean", shade: Math.sqrt,
    cells: pairs.map((p) => ({ row: p.b, column: p.a, value: (kind.value ? p.partial : p.coherence)[band.value] })),
  }));
}
