// Which model won, by how much and how surely; and the paper's comparisons.

const GAIN = "gain (bits per step)";

function verdictText(r) {
  const [best] = r.summaries;
  if (!r.spec) return `${best.title} gains ${fixed(best.gain.mean)} bits per step over independent Gaussians on these data.`;
  const rival = r.summaries.find((s) => s.model !== best.model);
  let words = `${best.title} predicts the held-out rows best: it gains ${fixed(best.gain.mean)} bits per step over independent Gaussians.`;
  if (!rival) return words;
  const lead = (s) => `${fixed(s.behind.mean)} bits (${fixed(s.behind.low)} to ${fixed(s.behind.high)})`;
  words += ` Its lead over ${rival.title} is ${lead(rival)}` + (rival.behind.p < 0.05 ? "." : ", which could be chance.");
  const baseline = r.summaries.find((s) => s.baseline);
  if (!best.baseline && baseline && baseline !== rival) words += ` The best baseline, ${baseline.title}, is behind by ${lead(baseline)}.`;
  return words;
}

function verdict(r) {
  const part = section("Verdict");
  const alert = (words) => part.append(el("p", { class: "alert" }, words));
  if (r.in_sample) alert("These are the data that the model was fitted on, so its scores are flattering.");
  if (r.failures) alert(`${r.failures.length} tasks failed, and their models are not ranked. The first: ${r.failures[0].task}: ${r.failures[0].error}`);
  if (!r.summaries) return;
  const interval = (e) => `${fixed(e.mean, 3)} ± ${fixed(e.high - e.mean, 3)}`;
  part.append(
    el("p", { class: "lead" }, verdictText(r)),
    table(["model", "gain", "behind the best", "p", "gain from ties", "bits per step", "edges", "seconds"], r.summaries.map((s, k) => [
      s.title, interval(s.gain), k ? interval(s.behind) : "best", k ? pValue(s.behind.p) : "", fixed(s.tied_gain, 3), fixed(s.bits_per_step, 3), fixed(s.edges, 0), fixed(s.seconds),
    ])),
    note(`${r.summaries[0].steps} rows were scored. One more bit makes each twice as likely. ± gives a 95% interval that allows for autocorrelation, and differences are paired row by row.`),
  );
  for (const name of unique((r.rows ?? []).filter((row) => row.chosen).map((row) => row.model))) {
    const chosen = r.rows.filter((row) => row.model === name).map((row) => row.chosen);
    const count = (config) => chosen.filter((other) => other === config).length;
    const [usual] = unique(chosen).sort((a, b) => count(b) - count(a));
    part.append(note(`In ${count(usual)} of ${chosen.length} folds, ${name} chose ${usual}.`));
  }
  if (r.summaries.length < 2) return;
  figure(part, { title: "How far behind the best", caption: "An interval that reaches 0 leaves the ranking open. Squares are baselines." }, (width) =>
    intervals(width, "bits per step behind", r.summaries.slice(0, 60).map((s) => ({ name: s.title, ...s.behind, style: s.baseline ? 1 : 0 }))));
  const sweeps = parentSweeps(r);
  if (sweeps.length) gainByParents(part, r, sweeps);
  modelAgainstModel(part, r);
  if (sweeps.some((s) => s.variants[0].max_parents === 0)) gainByOrder(part, sweeps.filter((s) => s.variants[0].max_parents === 0));
}

// parentSweeps returns the runs of variants that differ in max_parents alone.
function parentSweeps(r) {
  return r.spec.models.flatMap((m) => {
    const own = r.summaries.filter((s) => s.model === m.name && s.max_parents !== undefined);
    const sweep = (r.spec.sweeps ?? []).find((name) => own.length > 1 && own.every((s) => Number(s.sweep?.[name]) === s.max_parents));
    if (!sweep) return [];
    const label = (s) => s.title.split("/").filter((word) => word !== `${sweep}=${s.sweep[sweep]}`).join("/");
    return unique(own.map(label)).map((name) => ({ name, variants: own.filter((s) => label(s) === name).sort((a, b) => a.max_parents - b.max_parents) }));
  });
}

function gainByParents(part, r, sweeps) {
  const levels = r.summaries.filter((s) => !sweeps.some((sweep) => sweep.variants.includes(s))).slice(0, 7);
  figure(part, { title: "Gain against parents", caption: "Models without a sweep over parents are level lines. (The paper's Figure 4, left.)" }, (width) =>
    chart(width, { x: "most parents", y: GAIN, xAxis: { whole: true }, series: [
      ...sweeps.map((s) => ({ name: s.name, kind: "both", x: s.variants.map((v) => v.max_parents), y: s.variants.map((v) => v.gain.mean) })),
      ...levels.map((s) => ({ name: s.title, kind: "level", y: [s.gain.mean] })),
    ] }));
}

function gainByOrder(part, sweeps) {
  figure(part, { title: "Gain by order of parent", caption: "Each further parent's share of what the most parents gain over none. (Figure 5.)" }, (width) =>
    chart(width, { x: "parent", y: "share of the gain (%)", xAxis: { whole: true }, series: sweeps.map(({ name, variants }) => {
      const gains = variants.map((v) => v.gain.mean);
      return { name, kind: "bars", x: variants.slice(1).map((v) => v.max_parents), y: gains.slice(1).map((g, k) => (100 * (g - gains[k])) / (gains.at(-1) - gains[0] || 1)) };
    }) }));
}

function modelAgainstModel(part, r) {
  const names = r.spec.models.map((m) => m.name).filter((name) => r.summaries.some((s) => s.model === name));
  if (names.length < 2) return;
  const baseline = r.spec.models.find((m) => m.baseline && m.name !== names[0] && names.includes(m.name));
  const [first, second] = [choice("model", names), choice("against", names, baseline ? names.indexOf(baseline.name) : 1)];
  // An experiment is a group or, if there is only one, a fold.
  const results = (name) => r.groups.length > 1
    ? r.summaries.filter((s) => s.model === name).flatMap((s) => s.by_group.map((gain, g) => ({ place: r.groups[g], sweep: s.sweep ?? {}, gain })))
    : r.rows.filter((row) => row.model === name).map((row) => ({ place: "fold " + row.fold, sweep: row.sweep ?? {}, gain: row.gain }));
  figure(part, { title: "Model against model", controls: [first, second], caption: "A point for each experiment and sweep value. (Figure 4, centre and right.)" }, (width) => {
    const [a, b] = [names[first.value], names[second.value]];
    const others = Map.groupBy(results(b), (q) => q.place);
    const points = results(a).flatMap((p) => others.get(p.place)
      .filter((q) => Object.keys(p.sweep).every((key) => (q.sweep[key] ?? p.sweep[key]) === p.sweep[key]))
      .map((q) => ({ x: q.gain, y: p.gain, tip: [p.place, ...Object.entries({ ...p.sweep, ...q.sweep }).map((pair) => pair.join("="))].join(" ") })));
    const ends = [least, most].map((end) => end(points.flatMap((p) => [p.x, p.y])));
    const drawn = chart(width, { x: `gain of ${b}`, y: `gain of ${a}`, series: [
      { name: "equal", kind: "line", x: ends, y: ends, style: 4, thin: true, quiet: true },
      { name: a, kind: "dots", x: points.map((p) => p.x), y: points.map((p) => p.y), tips: points.map((p) => p.tip), style: 0, quiet: true },
    ] });
    return { ...drawn, caption: `${a} wins ${points.filter((p) => p.y > p.x + 1e-9).length} of ${points.length}.` };
  });
}

function events(r) {
  const models = (r.summaries ?? []).filter((s) => s.events);
  if (!models.length) return;
  const banded = choice("band for", models.map((s) => s.title));
  const x = (s) => s.events.map((p) => (r.rate ? p.seconds : p.steps));
  figure(section("Events"), {
    title: "Gain around events", wide: true, controls: [banded],
    caption: "The mean gain of the scored rows by their distance from the nearest event. The band spans 39 circular shifts of the events, so chance alone puts one point in 20 outside it. (Figure 6.)",
  }, (width) => {
    const own = models[banded.value];
    return chart(width, { x: (r.rate ? "seconds" : "steps") + " after the event", y: GAIN, height: 340, series: [
      { name: "shifted events", kind: "band", style: banded.value, x: x(own), low: own.events.map((p) => p.low), high: own.events.map((p) => p.high) },
      ...models.map((s, k) => ({ name: s.title, kind: "line", style: k, x: x(s), y: s.events.map((p) => p.gain) })),
    ] });
  });
}

function provenance(r) {
  const part = section("Provenance", el("p", {}, `dcbn ${r.software.version}, binary ${r.software.binary.slice(0, 16)}` + (r.spec ? `, seed ${r.spec.seed}.` : ".")));
  const sums = [...Object.entries(r.software.plugins ?? {}).map(([name, sum]) => ["plugin " + name, sum]), ...(r.inputs ?? []).map((input) => [input.file, input.sha256])];
  part.append(...(r.notes ?? []).slice(0, 20).map(note), el("details", { open: sums.length <= 5 ? "" : null }, el("summary", {}, "Checksums"), table(["file", "SHA-256"], sums)));
  if (r.spec) part.append(...Object.entries(r.spec.variables ?? {}).map((pair) => note("--var " + pair.join("="))), el("pre", {}, r.spec.source));
}
