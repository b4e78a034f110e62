// Saved figures. Each file says what was selected, in its name and in its content.

import { el, slug, sv } from "./dom.js";
import { known, widest } from "./format.js";
import { canvas, swatch } from "./style.js";
import { rawCell } from "./table.js";

function download(words, ending, type, content) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  el("a", { href: url, download: `${slug(words.join(" ")).slice(0, 150)}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}

// csvCell keeps text from being run as a formula, as the CSV files of dcbn do.
function csvCell(value) {
  if (typeof value !== "string") return known(value) ? String(value) : "";
  const safe = /^'*[=+\-@\t\r]/.test(value) && !Number.isFinite(Number(value)) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function saveCSV(title, selections, { header = [], rows = [] }) {
  const selected = selections.length ? [selections.join("; ")] : [];
  const lines = [
    [...header, ...selected.map(() => "selection")],
    ...rows.map((row) => [...header.map((_, j) => rawCell(row[j])), ...selected]),
  ];
  download([title, ...selections], "csv", "text/csv", lines.map((line) => `${line.map(csvCell).join(",")}\n`).join(""));
}

// saveSVG puts the title, the source, the selections and the legend above the drawing, dark on white.
export function saveSVG(title, selections, { svg, legend = [] }) {
  const lineHeight = 18;
  const margin = 10;
  const lines = [{ name: title }, { name: document.title }, ...selections.map((name) => ({ name })), ...legend];
  const top = margin + lineHeight * lines.length;
  const width = Math.ceil(Math.max(svg.width.baseVal.value, 60 + widest(lines.map((line) => line.name))));
  const sheet = canvas(width + 2 * margin, top + svg.height.baseVal.value + margin);
  sheet.setAttribute("color", "#1b1b1b");
  const at = (y, ...children) => sv("g", { transform: `translate(${margin} ${y})` }, ...children);
  sheet.append(
    sv("title", {}, [title, ...selections].join("; ")),
    sv("rect", { width: "100%", height: "100%", fill: "#fff" }),
    ...lines.map((line, k) =>
      at(
        margin + lineHeight * k,
        line.kind && swatch(line),
        sv("text", { x: line.kind ? 30 : 0, y: 11, "font-weight": k ? null : "bold" }, line.name),
      ),
    ),
    at(top, svg.cloneNode(true)),
  );
  download([title, ...selections], "svg", "image/svg+xml", new XMLSerializer().serializeToString(sheet));
}
