// What a report was made from, and what to bear in mind.

import { el, note, section, warning } from "./dom.js";
import { count } from "./format.js";
import { fitTables, table } from "./table.js";

const MOST_WARNINGS = 4;

// source names the input above all sections, and repeats the warnings of the command.
export function source({ name, warnings }) {
  const all = (warnings ?? []).map((text) => warning(`Warning: ${text}`));
  const rest = all.slice(MOST_WARNINGS);
  document
    .querySelector("main")
    .append(
      note(`Data: ${name}.`),
      ...all.slice(0, MOST_WARNINGS),
      rest.length ? el("details", {}, el("summary", {}, count(rest.length, "more warning")), rest) : "",
    );
}

export function provenance({ software, spec, inputs }) {
  const sums = [
    ...Object.entries(software.plugins ?? {}).map(([name, sum]) => [`plugin ${name}`, sum]),
    ...(inputs ?? []).map((input) => [input.file, input.sha256]),
  ];
  const checksums = el("details", {}, el("summary", {}, "Checksums"), table(["file", "SHA-256"], sums));
  checksums.addEventListener("toggle", () => fitTables(checksums));
  section(
    "Provenance",
    el(
      "p",
      {},
      `dcbn ${software.version}, binary ${software.binary.slice(0, 16)}${spec ? `, seed ${spec.seed}` : ""}.`,
    ),
    checksums,
    Object.entries(spec?.variables ?? {}).map((pair) => note(`--var ${pair.join("=")}`)),
    spec && el("pre", {}, spec.source),
  );
}
