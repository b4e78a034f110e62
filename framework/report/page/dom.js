// Elements. Text is only ever set as text, so a name cannot become markup.

const present = (value) => value !== undefined && value !== null && value !== false;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat().filter(present)) node.append(child);
  return node;
}

export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const sv = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(d3.namespaces.svg, tag), attributes, children);

export function button(label, action, attributes = {}) {
  const node = el("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

export const lead = (text) => el("p", { class: "lead" }, text);
export const note = (text) => el("p", { class: "note" }, text);
export const warning = (text) => el("p", { class: "alert" }, text);
export const slug = (text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}.]+/gu, "-")
    .replace(/^-|-$/g, "");

export function section(title, ...children) {
  document.querySelector("nav").append(el("a", { href: `#${slug(title)}` }, title));
  const node = el("section", { id: slug(title) }, el("h2", {}, title), ...children);
  document.querySelector("main").append(node);
  return node;
}

// showTip lets anything with data-tip explain itself on hover or touch.
export function showTip(event) {
  const tip = document.getElementById("tip");
  const source = event.target.closest?.("[data-tip]");
  tip.hidden = !source;
  if (!source) return;
  tip.textContent = source.dataset.tip;
  const beside = (at, size, room) => Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size);
  tip.style.left = `${beside(event.clientX, tip.offsetWidth, document.documentElement.clientWidth)}px`;
  tip.style.top = `${beside(event.clientY, tip.offsetHeight, innerHeight)}px`;
}
