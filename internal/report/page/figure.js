// A figure is a chart with its controls, its caption, and buttons that save it.

const redraws = [];

// csvCell keeps text from being run as a formula, as the CSV files of dcbn do.
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const safe = /^'*[=+\-@\t\r]/.test(value) && !Number.isFinite(Number(value)) ? "'" + value : value;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function save(name, type, content) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}

// choice is a menu whose value is the position of its option. One with a single
// option stays hidden.
function choice(label, options, first = 0) {
  const menu = el("select", {}, options.map((option, k) => el("option", { value: k }, option)));
  menu.value = first;
  const node = el("label", { hidden: options.length < 2 ? "" : null }, label + " ", menu);
  return { node, input: menu, get value() { return Number(menu.value); } };
}

function searchBox(label) {
  const input = el("input", { type: "search", placeholder: "name" });
  return { node: el("label", {}, label + " ", input), input, get value() { return input.value.trim().toLowerCase(); } };
}

// figure adds itself to parent. draw gets the width. It runs again when one of the
// figure's controls changes, or one of those that it watches.
function figure(parent, { title, caption, controls = [], watch = [], wide }, draw) {
  const grid = parent.querySelector(".figures") ?? parent.appendChild(el("div", { class: "figures" }));
  const [plot, words] = [el("div", { class: "plot" }), el("span")];
  const name = title.toLowerCase().replace(/\W+/g, "-");
  let drawn;
  const button = (label, action) => Object.assign(el("button", { type: "button" }, label), { onclick: action });
  grid.append(el("figure", { class: wide ? "wide" : null, id: name },
    el("h3", {}, title), el("div", { class: "controls" }, controls.map((c) => c.node)), plot,
    el("figcaption", {}, words,
      button("SVG", () => save(name + ".svg", "image/svg+xml", new XMLSerializer().serializeToString(drawn.svg))),
      button("CSV", () => save(name + ".csv", "text/csv", drawn.rows.map((row) => row.map(csvCell).join(",") + "\n").join(""))))));
  const redraw = () => {
    drawn = draw(Math.max(plot.clientWidth, 280));
    plot.replaceChildren(drawn.svg);
    words.textContent = [drawn.caption, caption].filter(Boolean).join(" ");
  };
  for (const control of [...controls, ...watch]) control.input.addEventListener("input", redraw);
  redraws.push(redraw);
}
