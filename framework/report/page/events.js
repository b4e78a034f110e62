// The gain around events.

import { chart } from "./chart.js";
import { choice, zoomer } from "./controls.js";
import { section } from "./dom.js";
import { figure } from "./figure.js";
import { sentences } from "./format.js";
import { GAIN } from "./verdict.js";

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
  figure(section("Events"), { title: "Gain around events", wide: true, controls: [banded, zoom], caption }, (width) => {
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
