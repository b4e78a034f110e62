// Elements. Text is only ever set as text, so a name cannot become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const sv = (tag, attributes = {}, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const sum = (values) => values.reduce((a, b) => a + b, 0);
const unique = (values) => [...new Set(values)];
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const clip = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);

function fixed(x, places = 2) {
  if (x === null || x === undefined || Number.isNaN(x)) return "";
  return Math.abs(x) >= 1e7 ? x.toExponential(2) : x.toFixed(places).replace(/^-(?=[0.]*$)/, "");
}
const brief = (x) => (x !== 0 && (Math.abs(x) >= 1e6 || Math.abs(x) < 1e-4) ? x.toExponential(1) : String(+x.toPrecision(4)));
const percent = (x, places = 1) => fixed(100 * x, places) + "%";
const pValue = (p) => (p === null ? "" : p < 0.001 ? "<0.001" : p.toFixed(3));

function table(header, rows) {
  const row = (tag) => (cells) => el("tr", {}, cells.map((cell) => el(tag, {}, String(cell))));
  return el("div", { class: "scroll" }, el("table", {}, el("thead", {}, row("th")(header)), el("tbody", {}, rows.map(row("td")))));
}

function section(title, ...children) {
  const id = title.toLowerCase().replace(/\W+/g, "-");
  document.querySelector("nav").append(el("a", { href: "#" + id }, title));
  const node = el("section", { id }, el("h2", {}, title), ...children);
  document.querySelector("main").append(node);
  return node;
}

const note = (text) => el("p", { class: "note" }, text);

// Anything with data-tip explains itself on hover or touch.
for (const event of ["pointermove", "pointerdown"]) {
  document.addEventListener(event, (e) => {
    const tip = document.getElementById("tip");
    const source = e.target.closest?.("[data-tip]");
    tip.hidden = !source;
    if (!source) return;
    tip.textContent = source.getAttribute("data-tip");
    tip.style.left = Math.max(0, Math.min(e.clientX + 12, innerWidth - tip.offsetWidth - 20)) + "px";
    tip.style.top = Math.min(e.clientY + 14, innerHeight - tip.offsetHeight) + "px";
  });
}
