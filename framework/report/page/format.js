// Numbers and names as text.

export const FONT = "12px system-ui, sans-serif";

export const known = (x) => x !== null && x !== undefined && !Number.isNaN(x);
export const unique = (values) => [...new Set(values)];

export function fixed(x, places = 2) {
  if (!known(x)) return "";
  return Math.abs(x) >= 1e7 ? x.toExponential(2) : x.toFixed(places).replace(/^-(?=[0.]*$)/, "");
}

// brief keeps four digits, and more where whole units or hundredths need them.
export function brief(x) {
  if (!known(x)) return "";
  const size = Math.abs(x);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return x.toExponential(1);
  return String(Number(size >= 10 ? x.toFixed(size >= 1e4 ? 0 : 2) : x.toPrecision(4)));
}

export const percent = (x, places = 1) => (known(x) ? `${fixed(100 * x, places)}%` : "");
export const pValue = (p) => (known(p) && p < 0.001 ? "<0.001" : fixed(p, 3));
export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
export const sentences = (...all) => all.filter(Boolean).join(" ");

// listed names the first few, and counts the rest.
export function listed(names, most = 4) {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

// timeLabel drops the seconds of a time that has none.
export const timeLabel = (time = "") => time.replace(/T(\d\d:\d\d):00(?!\.)/, " $1");

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = FONT;

export const widest = (texts) => d3.max(texts, (text) => ruler.measureText(text).width) ?? 0;

// cutMiddle keeps head characters of a name's start, and as many of its end as the length allows.
function cutMiddle(name, length, head) {
  const letters = [...name];
  if (letters.length <= length) return name;
  return `${letters.slice(0, head).join("")}…${letters.slice(letters.length - (length - 1 - head)).join("")}`;
}

// shorten fits names into a width, and cuts them where they stay different from one another.
export function shorten(names, width) {
  if (widest(names) <= width) return names;
  const cutAll = (length, head) => names.map((name) => cutMiddle(name, length, head));
  let length = Math.ceil(width / 5);
  while (length > 5 && widest(cutAll(length, length >> 1)) > width) length--;
  const distinct = (cut) => unique(cut).length === unique(names).length;
  const heads = d3.sort(d3.range(length), (head) => Math.abs(head - (length >> 1)));
  const head = heads.find((k) => distinct(cutAll(length, k)));
  if (known(head)) return cutAll(length, head);
  return cutAll(length - 2, (length - 2) >> 1).map((name, k) => `${k + 1} ${name}`);
}
