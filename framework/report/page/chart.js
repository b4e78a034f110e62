// Charts of series against one x axis, with the values at the cursor.

import { brief, known, shorten, timeLabel, unique, widest } from "./format.js";
import { GREY, nthStyle, plot } from "./style.js";
import { horizontalTicks } from "./ticks.js";

// points returns a series as {x, y, low, high, tip}, with NaN for what is missing.
const points = (s) =>
  (s.x ?? []).map((x, i) => ({
    x,
    y: s.y?.[i] ?? NaN,
    low: s.low?.[i] ?? NaN,
    high: s.high?.[i] ?? NaN,
    tip: s.tips?.[i],
    series: s,
  }));

// visible keeps the points in the range, and with margin also their neighbours, to which a line leaves the frame.
const visible = (all, [low, high], margin = 0) =>
  all.filter((p, i) => (all[i + margin] ?? p).x >= low && (all[i - margin] ?? p).x <= high);

function seriesMarks(s, range) {
  const data = visible(s.points, range, s.kind === "dots" ? 0 : 1);
  const stroke = { stroke: s.colour, strokeWidth: s.weight ?? 2, strokeDasharray: s.dash };
  const line = () => Plot.line(data, { x: "x", y: "y", clip: true, ...stroke });
  const dots = () =>
    Plot.dot(visible(data, range), {
      x: "x",
      y: "y",
      r: 3.2,
      fill: s.colour,
      symbol: s.symbol,
      fillOpacity: data.length > 150 ? 0.5 : 1,
    });
  const kinds = {
    line,
    dots,
    both: () => [line(), dots()],
    level: () => Plot.ruleY(s.y, { ...stroke, strokeWidth: 1.5 }),
    band: () =>
      s.points.length === 1
        ? Plot.ruleX(data, {
            x: "x",
            y1: "low",
            y2: "high",
            stroke: s.colour,
            strokeOpacity: s.opacity,
            strokeWidth: 14,
          })
        : Plot.areaY(data, { x: "x", y1: "low", y2: "high", fill: s.colour, fillOpacity: s.opacity, clip: true }),
    stretches: () => {
      const shade = { fill: s.colour, stroke: s.colour, strokeWidth: 2, opacity: s.opacity, clip: true };
      return Plot.rectX(s.stretches, { x1: ([low]) => low, x2: ([, high]) => high, ...shade });
    },
    bars: () => Plot.rectY(data, { x1: (p) => p.x + s.slot[0], x2: (p) => p.x + s.slot[1], y: "y", fill: s.colour }),
  };
  return kinds[s.kind]();
}

// spanMarks shade named stretches of the x axis, such as frequency bands. A name without room stands upright.
function spanMarks(spans, [low, high], pixels) {
  const cut = spans.map((s, k) => ({ name: s.name, low: Math.max(s.low, low), high: Math.min(s.high, high), k }));
  const inView = cut.filter((s) => s.high > s.low);
  const roomy = (s) => (pixels * (s.high - s.low)) / (high - low) > widest([s.name]);
  const name = { x: (s) => (s.low + s.high) / 2, text: (s) => s.name, frameAnchor: "top", dy: 2 };
  return [
    Plot.rectX(
      inView.filter((s) => s.k % 2 === 0),
      { x1: "low", x2: "high", fill: GREY, fillOpacity: 0.14 },
    ),
    Plot.text(inView.filter(roomy), name),
    Plot.text(
      inView.filter((s) => !roomy(s)),
      { ...name, frameAnchor: "bottom", dy: -3, rotate: -90, textAnchor: "start", lineAnchor: "middle", fontSize: 10 },
    ),
  ];
}

function padded([low = 0, high = 1], share) {
  const pad = (high - low) * share || Math.abs(high) * 0.1 || 1;
  return [low - pad, high + pad];
}

// tickLabel has the digits that tell the ticks apart.
const tickLabel = (x) =>
  x !== 0 && (Math.abs(x) >= 1e7 || Math.abs(x) < 1e-4) ? d3.format(".4~e")(x) : d3.format(".8~r")(x);

function verticalScale(series, range, { log, decades: mostDecades = Infinity, range: fixedRange }) {
  const values = series.flatMap((s) => [
    ...visible(s.points, range).flatMap((p) => [p.y, p.low, p.high]),
    ...(s.kind === "level" ? s.y : []),
    ...(s.kind === "bars" ? [0] : []),
  ]);
  if (!log) {
    const domain = fixedRange ?? padded(d3.extent(values), 0.05);
    return { domain, ticks: d3.ticks(...domain, 5) };
  }
  const [least, most] = d3.extent(
    values.filter((y) => y > 0),
    Math.log10,
  );
  const powers = padded([Math.max(least, most - mostDecades), most], 0.07);
  const domain = powers.map((power) => 10 ** power);
  const decades = d3.ticks(...powers, 5).filter(Number.isInteger);
  return {
    type: "log",
    domain,
    ticks: decades.length > 1 ? decades.map((power) => 10 ** power) : d3.ticks(...domain, 4),
  };
}

// byPlace tabulates series that share their x: a row for each x, and a column for each series.
function byPlace(series, range, xName, label) {
  const columns = series.flatMap((s) => {
    const at = new Map(s.points.map((p) => [p.x, p]));
    if (s.kind === "level") return [{ name: s.name, value: () => s.y[0] }];
    if (s.kind === "stretches") {
      const covers = (x) => s.stretches.some(([low, high]) => x + 0.5 > low && x - 0.5 < high);
      return [{ name: s.name, value: (x) => (covers(x) ? "here" : null) }];
    }
    const column = (name, field) => ({ name, value: (x) => at.get(x)?.[field] });
    return s.kind === "band"
      ? [column(`${s.name}, low`, "low"), column(`${s.name}, high`, "high")]
      : [column(s.name, "y")];
  });
  const places = d3.sort(unique(series.flatMap((s) => visible(s.points, range).map((p) => p.x))));
  const header = [xName, ...columns.map((c) => c.name)];
  const row = (x) => [label?.(x) ?? x, ...columns.map((c) => c.value(x))];
  const describe = (x) =>
    row(x)
      .flatMap((cell, j) => (known(cell) ? `${header[j]}: ${typeof cell === "number" ? brief(cell) : cell}` : []))
      .join("\n");
  const cursor = Plot.ruleX(places, Plot.pointerX({ x: (x) => x, stroke: GREY, maxRadius: 200 }));
  return { header, rows: places.map(row), describe, cursor };
}

// byPoint tabulates a scatter: a row for each point.
function byPoint(series, xName, yName) {
  const all = series.filter((s) => s.kind === "dots").flatMap((s) => s.points);
  return {
    header: ["point", xName, yName],
    rows: all.map((p) => [p.tip ?? p.series.name, p.x, p.y]),
    describe: (p) => `${p.tip ?? p.series.name}\n${xName}: ${brief(p.x)}\n${yName}: ${brief(p.y)}`,
    cursor: Plot.dot(all, Plot.pointer({ x: "x", y: "y", r: 6 })),
  };
}

// preferMarkers gives the tip to a marker within a finger's reach, since places may lie closer than a pixel.
function preferMarkers(svg, markers, describe) {
  const reach = 14;
  const [x, y] = ["x", "y"].map((name) => svg.scale(name).apply);
  function explain(event) {
    const [left, top] = d3.pointer(event, svg);
    const distance = (p) => Math.hypot(x(p.x) - left, y(p.y) - top);
    const nearest = d3.least(markers, distance);
    const place = distance(nearest) <= reach ? nearest.x : svg.value;
    if (known(place)) svg.dataset.tip = describe(place);
  }
  for (const event of ["pointermove", "pointerdown"]) svg.addEventListener(event, explain);
}

// timeAxis is an xAxis of positions among times.
export const timeAxis = (times) => ({ whole: true, times, label: (k) => timeLabel(times[Math.round(k)]) });

function dragToZoom(svg, zoom) {
  const x = svg.scale("x");
  const [bottom, top] = svg.scale("y").range;
  const brush = d3
    .brushX()
    .touchable(false)
    .extent([
      [x.range[0], top],
      [x.range[1], bottom],
    ]);
  brush.on("end", ({ selection }) => selection && zoom.choose(selection.map(x.invert)));
  d3.select(svg).append("g").call(brush);
}

// chart draws series of kind line, dots, both, bars, band (with low and high), level (with one y) or stretches (of x).
// xAxis.label names a place on the x axis. zoom is a zoomer, and spans are named stretches to shade.
export function chart(
  width,
  { x: xName, y: yName, series: given, xAxis = {}, yAxis = {}, height = 270, scatter, zoom, spans = [] },
) {
  const bars = given.filter((s) => s.kind === "bars");
  const series = given.map((s, k) => {
    const slot = [0, 1].map((end) => -0.4 + (0.8 * (bars.indexOf(s) + end)) / bars.length);
    const styled = { ...nthStyle(s.style ?? k), opacity: s.kind === "band" ? 0.2 : 1, slot, ...s };
    return Object.assign(styled, { points: points(styled) });
  });
  const [low, high] = d3.extent(series.flatMap((s) => s.x ?? []));
  const whole = bars.length ? [low - 0.5, high + 0.5] : zoom && high > low ? [low, high] : padded([low, high], 0.04);
  const range = zoom ? zoom.within(whole, xAxis.label ?? brief) : whole;
  const y = verticalScale(series, range, yAxis);
  const left = 14 + widest(y.ticks.map(tickLabel));
  const right = width - 10;
  const label = xAxis.label ?? tickLabel;
  const { header, rows, describe, cursor } = scatter
    ? byPoint(series, xName, yName)
    : byPlace(series, range, xName, xAxis.label);
  const title = (name) => ({ label: shorten([name], width - 20)[0], labelArrow: "none" });
  const svg = plot(
    {
      width,
      height,
      marginLeft: left,
      marginRight: width - right,
      marginTop: 24,
      marginBottom: 38,
      x: {
        type: "linear",
        domain: range,
        ...horizontalTicks(range, [left, right], width, { ...xAxis, label }),
        ...title(xName),
      },
      y: { type: "linear", ...y, tickFormat: tickLabel, grid: true, ...title(yName) },
      marks: [
        spanMarks(spans, range, right - left),
        !yAxis.log && y.domain[0] < 0 && y.domain[1] > 0 ? Plot.ruleY([0], { strokeOpacity: 0.35 }) : null,
        series.map((s) => seriesMarks(s, range)),
        cursor,
      ],
    },
    describe,
  );
  const markers = series.filter((s) => s.kind === "dots").flatMap((s) => visible(s.points, range));
  if (markers.length && !scatter) preferMarkers(svg, markers, describe);
  if (zoom) dragToZoom(svg, zoom);
  return { svg, legend: series.filter((s) => !s.quiet), header, rows };
}
