// Where the ticks of an x axis go.

import { unique, widest } from "./format.js";

// dateOf reads a time in ISO 8601 as its own clock shows it, whatever its zone.
const dateOf = (time) => /^\d{4}-\d\d/.test(time) && new Date(time.replace(/(T[\d:.]+).*/, "$1Z"));

// calendarTicks returns the positions of the times at which round hours, days, months or years begin.
function calendarTicks(times, [first, last], most) {
  const { left } = d3.bisector(dateOf);
  return unique(d3.utcTicks(first, last, most).map((date) => left(times, date)));
}

// horizontalTicks are as many as have room for their labels, and lie far enough from the edges. On an axis of
// positions among times they follow the calendar, and over many days they give the date alone.
export function horizontalTicks(range, [left, right], width, { whole, times, label }) {
  const dates = [Math.ceil(range[0]), Math.floor(range[1])].map((k) => dateOf(times?.[k]));
  const days = dates[1] > dates[0] ? d3.utcDay.count(...dates) : 0;
  const tickFormat = days > 3 ? (k) => label(k).slice(0, "2000-01-01".length) : label;
  const room = 24 + widest(d3.ticks(...range, 5).map(tickFormat));
  const place = d3.scaleLinear(range, [left, right]);
  const most = Math.max(2, (right - left) / Math.max(room, 56));
  const dated = dates[1] > dates[0] ? calendarTicks(times, dates, days > 3 ? Math.min(most, days) : most) : [];
  const ticks = dated.length ? dated : d3.ticks(...range, most).filter((x) => !whole || Number.isInteger(x));
  const inside = ticks.filter((x) => Math.min(place(x), width - place(x)) >= widest([tickFormat(x)]) / 2);
  const nearest = d3.min(d3.pairs(inside, (a, b) => place(b) - place(a))) ?? room;
  const every = Math.ceil((room - 16) / nearest);
  return { ticks: inside.filter((_, k) => k % every === 0), tickFormat };
}
