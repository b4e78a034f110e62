// Controls. Each has a node that fires "input", a value, and a selection: what it is set to, in words.

import { button, el } from "./dom.js";
import { brief } from "./format.js";

// After Back, a browser would restore a field's old value without an event, and so beside the figure of another.
const FORGETFUL = { autocomplete: "off" };

// choice is a menu whose value is the position of its option. One with a single option stays hidden.
export function choice(label, names, first = 0) {
  const menu = el("select", FORGETFUL);
  const node = el("label", {}, `${label} `, menu);
  let options = [];
  const control = {
    node,
    get value() {
      return Math.max(menu.selectedIndex, 0);
    },
    get option() {
      return options[this.value];
    },
    get selection() {
      return options.length > 1 ? `${label} ${this.option}` : "";
    },
    // offer replaces the options, and keeps the chosen one if it is among them.
    offer(others) {
      if (others.length === options.length && others.every((name, k) => name === options[k])) return;
      const kept = others.indexOf(this.option);
      options = others;
      menu.replaceChildren(...options.map((option, k) => el("option", { value: k }, option)));
      menu.selectedIndex = Math.max(kept, 0);
      node.hidden = options.length < 2;
    },
    choose(k) {
      menu.selectedIndex = k;
      node.dispatchEvent(new Event("input"));
    },
  };
  node.hidden = true;
  control.offer(names);
  menu.selectedIndex = Math.max(first, 0);
  return control;
}

// finder is a search among names. A whole name finds only itself; otherwise a start does, or else any part.
export function finder() {
  const input = el("input", { type: "search", placeholder: "name", size: 12, autocapitalize: "off", ...FORGETFUL });
  return {
    node: el("label", {}, "find ", input),
    get value() {
      return input.value.trim();
    },
    get selection() {
      return this.value && `find ${this.value}`;
    },
    among(names) {
      const typed = this.value.toLowerCase();
      const tests = [
        (name) => name === this.value,
        (name) => name.toLowerCase() === typed,
        (name) => name.toLowerCase().startsWith(typed),
        (name) => name.toLowerCase().includes(typed),
      ];
      return typed ? (tests.map((test) => names.filter(test)).find((found) => found.length) ?? []) : [];
    },
  };
}

// zoomer holds the part of a chart's x axis that is in view. Its buttons do for keys and fingers what a drag does.
// They zoom about the anchor, from 0 at the left of the view to 1 at its right.
export function zoomer({ first, anchor = 0.5 } = {}) {
  let wanted = first;
  let whole = [0, 1];
  let describe = brief;
  const control = {
    get value() {
      if (!wanted || wanted[0] >= whole[1] || wanted[1] <= whole[0]) return whole;
      return [Math.max(wanted[0], whole[0]), Math.min(wanted[1], whole[1])];
    },
    get selection() {
      return this.value === whole ? "" : this.value.map(describe).join(" to ");
    },
    // within tells it the extent of the chart, and how a place on the axis is named.
    within(extent, label) {
      whole = extent;
      describe = label;
      return this.value;
    },
    choose(range) {
      wanted = range;
      this.node.dispatchEvent(new Event("input"));
    },
  };
  const move = (scale, shift) => () => {
    const [low, high] = control.value;
    const span = Math.min((high - low) * scale, whole[1] - whole[0]);
    const start = low + anchor * (high - low - span) + shift * span;
    const inside = Math.max(whole[0], Math.min(start, whole[1] - span));
    control.choose([inside, inside + span]);
  };
  control.node = el(
    "span",
    { class: "zoom" },
    button("+", move(0.5, 0), { "aria-label": "zoom in" }),
    button("−", move(2, 0), { "aria-label": "zoom out" }),
    button("←", move(1, -0.5), { "aria-label": "move left" }),
    button("→", move(1, 0.5), { "aria-label": "move right" }),
    button("all", () => control.choose(null), { "aria-label": "show all" }),
  );
  return control;
}
