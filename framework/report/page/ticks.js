// Where the ticks of an x axis go.

import { unique, widest } from "./format.js";

// dateOf reads a time in ISO 8601 as its own clock shows it, whatever its zone.
const dateOf = (time) => /^\d{4}-\d\d/.test(time) && new Date(time.replace(/(T[\d:.]+).*/, "$1Z"));

// calendarTicks returns the positions of the times at which round hours, days, months or years begin.
function calendarTicks(times, [low, high], most) {
  const [first, last] = [Math.ceil(low), Math.floor(high)].map((k) => dateOf(times[k]));
  if (!(last > first)) return [];
  const { left } = d3.bisector(dateOf);
  return unique(d3.utcTicks(first, last, most).map((date) => left(times, date)));
}

// horizontalTicks are as many as have room for their labels, and lie far enough from the edges. On an axis of
// positions among times, they follow the calendar.
export function horizontalTicks(range, [left, right], width, { whole, times, label }) {
  const room = 24 + widest(d3.ticks(...range, 5).map(label));
  const place = d3.scaleLinear(range, [left, right]);
  const most = Math.max(2, (right - left) / Math.max(room, 56));
  const dated = times ? calendarTicks(times, range, most) : [];
  const ticks = dated.length ? dated : d3.ticks(...range, most).filter((x) => !whole || Number.isInteger(x));
  const inside = ticks.filter((x) => Math.min(place(x), width - place(x)) >= widest([label(x)]) / 2);
  const nearest = d3.min(d3.pairs(inside, (a, b) => place(b) - place(a))) ?? room;
  const every = Math.ceil((room - 16) / nearest);
  return inside.filter((_, k) => k % every === 0);
}
