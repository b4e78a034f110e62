// Charts. Each returns {svg, rows}: the drawing and its numbers. Series differ in
// marker and dash as well as in colour (Okabe and Ito's).

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#444444", "#e69f00", "#56b4e9"];
const DASHES = [null, "7 3", "2 3", "9 3 2 3", "4 4", "12 4", "1 5"];
const dashes = (s) => (s.thin ? null : DASHES[s.style % DASHES.length]);
const MARKERS = ["m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z", "m0 4l4-7h-8z"];

const canvas = (width, height, label) =>
  sv("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "sans-serif", "font-size": 12, role: "img", "aria-label": label });
const text = (x, y, content, attributes = {}) => sv("text", { x, y, fill: "#333", ...attributes }, content);
const marker = (k, x, y, attributes = {}) =>
  sv("path", { class: "mark", d: `M${x.toFixed(1)} ${y.toFixed(1)}` + MARKERS[k % MARKERS.length], fill: COLOURS[k % COLOURS.length], ...attributes });

// axis maps the range of some values onto pixels, and has round ticks.
function axis(values, from, to, { log, whole, range } = {}) {
  const warp = log ? Math.log10 : (x) => x;
  const finite = values.map(warp).filter(Number.isFinite);
  let [low, high] = range ?? (finite.length ? [least(finite), most(finite)] : [0, 1]);
  const pad = range ? 0 : (high - low) * 0.04 || Math.abs(high) * 0.1 || 1;
  [low, high] = [low - pad, high + pad];
  const rough = (high - low) / Math.max(3, Math.abs(to - from) / (to < from ? 34 : 64));
  const step = Math.max([1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough))).find((s) => s >= rough), whole || (log && high - low > 2) ? 1 : 0);
  const place = (x) => from + ((Math.min(Math.max(warp(x), low), high) - low) / (high - low)) * (to - from);
  place.ticks = [];
  for (let k = Math.ceil(low / step); k * step <= high && place.ticks.length < 50; k++) place.ticks.push(log ? 10 ** (k * step) : k * step);
  return place;
}

// legend draws the named series in rows, and returns the height that it took.
function legend(svg, series, left, width) {
  let [x, y] = [left, 12];
  for (const s of series.filter((s) => s.name && !s.quiet)) {
    const name = clip(s.name, 32);
    if (x > left && x + 36 + 6.6 * name.length > width) [x, y] = [left, y + 17];
    const colour = COLOURS[s.style % COLOURS.length];
    if (s.kind === "band" || s.kind === "bars") svg.append(sv("rect", { x, y: y - 9, width: 22, height: 10, fill: colour, opacity: s.kind === "band" ? 0.2 : 1 }));
    else if (s.kind !== "dots") svg.append(sv("path", { d: `M${x} ${y - 4}h22`, stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes(s) }));
    if (s.kind === "dots" || s.kind === "both") svg.append(marker(s.style, x + 11, y - 4));
    svg.append(text(x + 27, y, name));
    x += 42 + 6.6 * name.length;
  }
  return y + 12;
}

// chart draws series of kind line, dots, both, bars, band (low and high) or level.
function chart(width, { x: xLabel, y: yLabel, series, xAxis = {}, yAxis = {}, height = 290, label = brief }) {
  series.forEach((s, k) => (s.style ??= k));
  const svg = canvas(width, height, `${yLabel} against ${xLabel}`);
  const [left, right] = [62, width - 12];
  const top = legend(svg, series, left, width);
  const bottom = top + height - 64;
  svg.setAttribute("height", bottom + 40);
  svg.setAttribute("viewBox", `0 0 ${width} ${bottom + 40}`);
  const bars = series.filter((s) => s.kind === "bars");
  const X = axis(series.flatMap((s) => (s.kind === "bars" ? [least(s.x) - 0.5, most(s.x) + 0.5] : s.x ?? [])), left, right, xAxis);
  const Y = axis(series.flatMap((s) => [s.y ?? [], s.low ?? [], s.high ?? [], s.kind === "bars" ? 0 : []].flat()), bottom, top, yAxis);
  for (const t of Y.ticks) svg.append(sv("path", { d: `M${left} ${Y(t)}H${right}`, stroke: t === 0 ? "#aaa" : "#eee" }), text(left - 6, Y(t) + 4, brief(t), { "text-anchor": "end" }));
  for (const t of X.ticks) svg.append(sv("path", { d: `M${X(t)} ${bottom}v4`, stroke: "#888" }), text(X(t), bottom + 17, label(t), { "text-anchor": "middle" }));
  svg.append(
    sv("path", { d: `M${left} ${bottom}H${right}`, stroke: "#888" }),
    text((left + right) / 2, bottom + 35, clip(xLabel, 60), { "text-anchor": "middle" }),
    text(-(top + bottom) / 2, 12, clip(yLabel, 36), { "text-anchor": "middle", transform: "rotate(-90)" }),
  );
  const rows = [["series", xLabel, yLabel, "low", "high"]];
  for (const s of series) {
    const colour = COLOURS[s.style % COLOURS.length];
    const stroke = { class: "mark", fill: "none", stroke: colour, "stroke-width": s.thin ? 1 : 2, "stroke-dasharray": dashes(s) };
    const tip = (i) => `${s.tips?.[i] ?? s.name}\n${xLabel}: ${label(s.x[i])}\n${yLabel}: ${brief(s.y[i])}`;
    const points = (y) => s.x.map((x, i) => `${X(x).toFixed(1)} ${Y(y[i]).toFixed(1)}`);
    if (s.kind === "level") svg.append(sv("path", { ...stroke, d: `M${left} ${Y(s.y[0])}H${right}`, "stroke-width": 1.5, "data-tip": `${s.name}: ${brief(s.y[0])}` }));
    if (s.kind === "band") svg.append(sv("path", { class: "mark", d: "M" + [...points(s.low), ...points(s.high).reverse()].join("L") + "z", fill: colour, opacity: 0.2 }));
    if (s.kind === "line" || s.kind === "both") svg.append(sv("path", { ...stroke, d: "M" + points(s.y).join("L"), "data-tip": s.name }));
    (s.x ?? [null]).forEach((x, i) => {
      rows.push([s.tips?.[i] ?? s.name, x === null ? "" : label === brief ? x : label(x), s.y?.[i] ?? "", s.low?.[i] ?? "", s.high?.[i] ?? ""]);
      if (s.kind === "dots" || s.kind === "both") svg.append(marker(s.style, X(x), Y(s.y[i]), { opacity: s.x.length > 150 ? 0.45 : 1, "data-tip": tip(i) }));
      if (s.kind !== "bars") return;
      const size = ((X(x + 0.5) - X(x - 0.5)) * 0.8) / bars.length;
      const box = { x: X(x) + size * (bars.indexOf(s) - bars.length / 2), y: Math.min(Y(0), Y(s.y[i])), width: Math.max(size - 1, size * 0.8), height: Math.abs(Y(0) - Y(s.y[i])) };
      svg.append(sv("rect", { class: "mark", ...box, fill: colour, "fill-opacity": bars.indexOf(s) % 2 ? 0.45 : 1, stroke: bars.length > 1 ? colour : null, "data-tip": tip(i) }));
    });
  }
  return { svg, rows };
}

// intervals draws one estimate with its interval in each row.
function intervals(width, label, items) {
  const left = Math.min(width * 0.42, 14 + 6.8 * most(items.map((item) => item.name.length)));
  const bottom = 10 + 20 * items.length;
  const svg = canvas(width, bottom + 40, label);
  // One very bad model must not squeeze the others into a point.
  const reach = most(items.map((item) => Math.abs(item.mean)).sort((a, b) => a - b).slice(0, Math.ceil(items.length / 2))) * 30 || Infinity;
  const X = axis([0, ...items.flatMap((item) => [item.low, item.high].map((x) => Math.max(Math.min(x, reach), -reach)))], left, width - 14);
  for (const t of X.ticks) svg.append(sv("path", { d: `M${X(t)} 0V${bottom}`, stroke: t === 0 ? "#888" : "#eee" }), text(X(t), bottom + 15, brief(t), { "text-anchor": "middle" }));
  items.forEach((item, k) => {
    const y = 15 + 20 * k;
    svg.append(text(left - 8, y + 4, clip(item.name, Math.floor(left / 6.6)), { "text-anchor": "end" }));
    if (item.mean > reach) return svg.append(text(width - 2, y + 4, fixed(item.mean) + " →", { "text-anchor": "end" }));
    svg.append(
      sv("path", { d: `M${X(item.low)} ${y}H${X(item.high)}`, stroke: COLOURS[item.style], "stroke-width": 2 }),
      marker(item.style, X(item.mean), y, { "data-tip": `${item.name}\n${brief(item.mean)} (${brief(item.low)} to ${brief(item.high)})` }),
    );
  });
  svg.append(text((left + width) / 2, bottom + 34, label, { "text-anchor": "middle" }));
  return { svg, rows: [["model", label, "low", "high"], ...items.map((item) => [item.name, item.mean, item.low, item.high])] };
}

// heatmap draws cells {row, column, value, tip}, darker for a larger value. A cell
// is drawn only if it is given, so a sparse matrix stays light at any size.
function heatmap(width, { rows, columns, cells, rowTitle, columnTitle, valueTitle, shade, numbers }) {
  const room = (names) => 24 + 6.6 * Math.min(most(names.map((name) => name.length)), 14);
  const labelled = (width - room(rows)) / columns.length >= 10;
  const [left, top] = labelled ? [room(rows), room(columns)] : [22, 22];
  const size = Math.min((width - left - 2) / columns.length, numbers ? 58 : 30);
  const svg = canvas(Math.ceil(left + size * columns.length + 2), Math.ceil(top + size * rows.length + 2), valueTitle);
  const [low, high] = [least(cells.map((c) => c.value)), most(cells.map((c) => c.value))];
  shade ??= (value) => (high > low ? (value - low) / (high - low) : 1);
  svg.append(
    sv("rect", { x: left, y: top, width: size * columns.length, height: size * rows.length, fill: "#fafafa", stroke: "#ccc" }),
    text(left + (size * columns.length) / 2, 12, columnTitle, { "text-anchor": "middle", "font-weight": "bold" }),
    text(-top - (size * rows.length) / 2, 12, rowTitle, { "text-anchor": "middle", "font-weight": "bold", transform: "rotate(-90)" }),
  );
  const font = { "font-size": Math.min(12, size) };
  if (labelled) {
    rows.forEach((name, i) => svg.append(text(left - 4, top + (i + 0.5) * size + 4, clip(name, 14), { ...font, "text-anchor": "end" })));
    columns.forEach((name, j) => svg.append(text(4 - top, left + (j + 0.5) * size + 4, clip(name, 14), { ...font, transform: "rotate(-90)" })));
  }
  for (const c of cells) {
    const [x, y, dark] = [left + c.column * size, top + c.row * size, shade(c.value)];
    const tip = c.tip ?? `${rows[c.row]}, ${columns[c.column]}\n${valueTitle}: ${brief(c.value)}`;
    const box = { x: x.toFixed(1), y: y.toFixed(1), width: Math.max(size, 3).toFixed(1), height: Math.max(size, 3).toFixed(1) };
    svg.append(sv("rect", { class: "mark", ...box, fill: c.colour ?? "#00508a", "fill-opacity": (0.06 + 0.94 * dark).toFixed(2), "data-tip": tip }));
    if (numbers && size >= 16) svg.append(text(x + size / 2, y + size / 2 + 4, brief(c.value), { "text-anchor": "middle", "font-size": 11, fill: dark > 0.55 ? "#fff" : "#000", "pointer-events": "none" }));
  }
  return { svg, rows: [[rowTitle, columnTitle, valueTitle], ...cells.map((c) => [rows[c.row], columns[c.column], c.value])] };
}
