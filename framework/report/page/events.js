// The gain around events.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { lead, section } from "./dom.js";
import { figure } from "./figure.js";
import { count, fixed, sentences } from "./format.js";
import { GAIN } from "./verdict.js";

// eventWords judges a model's curve. Chance alone puts one point in 20 outside the band, and neighbours together.
function eventWords({ title, events: points }, rate) {
  const excess = (p) => Math.max(p.gain - p.high, p.low - p.gain);
  const outside = points.filter((p) => excess(p) > 0);
  const farthest = d3.greatest(points, excess);
  const striking = outside.length > points.length / 4 || excess(farthest) > (farthest.high - farthest.low) / 2;
  const distance = rate ? `${fixed(Math.abs(farthest.seconds))} s` : count(Math.abs(farthest.steps), "step");
  const side = farthest.steps > 0 ? "after" : "before";
  return sentences(
    `The gain of ${title} ${striking ? "changes" : "does not clearly change"} around events:`,
    `it is outside the band of chance at ${outside.length} of ${count(points.length, "distance")}.`,
    `It stands out most ${farthest.steps === 0 ? "at" : `${distance} ${side}`} the event,`,
    `with ${fixed(farthest.gain)} bits per step where chance gives ${fixed(farthest.low)} to ${fixed(farthest.high)}.`,
  );
}

export function events(r) {
  const models = (r.summaries ?? []).filter((s) => s.events);
  if (!models.length) return;
  const banded = choice(
    "band for",
    models.map((s) => s.title),
  );
  const zoom = zoomer();
  const x = (s) => s.events.map((p) => (r.rate ? p.seconds : p.steps));
  const caption = sentences(
    "The mean gain of the scored rows by their distance from the nearest event.",
    "The band is what events at shifted times give: chance alone puts one point in 20 outside it.",
  );
  const part = section("Events", lead(eventWords(models[0], r.rate)));
  figure(part, { title: "Gain around events", wide: true, controls: [banded, zoom], caption }, (width) => {
    const own = models[banded.value];
    return chart(width, {
      x: `${r.rate ? "seconds" : "steps"} after the event`,
      y: GAIN,
      height: 320,
      zoom,
      series: [
        {
          name: "shifted events",
          kind: "band",
          style: banded.value,
          x: x(own),
          low: own.events.map((p) => p.low),
          high: own.events.map((p) => p.high),
        },
        ...models.map((s, k) => ({ name: s.title, kind: "line", style: k, x: x(s), y: s.events.map((p) => p.gain) })),
      ],
    });
  });
}
