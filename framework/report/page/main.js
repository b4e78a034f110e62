// The page: a section for each part of the data that is present.

import { backtest } from "./backtest.js";
import { classification } from "./classification.js";
import { conditions } from "./conditions.js";
import { diagnostics } from "./diagnostics.js";
import { section, showTip } from "./dom.js";
import { events } from "./events.js";
import { forecast } from "./fan.js";
import { drawAll, preparePrint } from "./figure.js";
import { forecasts } from "./forecasts.js";
import { learned } from "./learned.js";
import { provenance, source } from "./provenance.js";
import { byParents, leadsOf, partByPart } from "./rivals.js";
import { spectra } from "./spectra.js";
import { fitTables } from "./table.js";
import { anomalies, timeline } from "./timeline.js";
import { models, verdict } from "./verdict.js";
import { findingList, traitList } from "./words.js";

function experiment({ results: r, portraits, rivals }) {
  // The question that the spec asked comes first.
  if (r.classification) classification(r);
  if (r.comparison) conditions(r.comparison);
  if (r.summaries?.length) {
    const leads = rivals && leadsOf(rivals);
    const part = verdict(document.querySelector("section") ? "Likelihood" : "Verdict", r, leads);
    if (r.spec) byParents(part, r);
    if (rivals) partByPart(part, r, leads, rivals.models);
  }
  const watched = !r.spec && r.summaries?.length > 0;
  const marked = watched && r.spells;
  if (watched) {
    const part = anomalies(r.spells ?? []);
    if (marked) timeline(part, () => portraits[0].timeline);
  }
  events(r);
  if (r.spec && r.summaries?.length) models(r);
  if (portraits)
    learned(
      portraits,
      (r.summaries ?? []).map((s) => s.title),
      !marked,
    );
  diagnostics(r);
  provenance(r);
}

function aboutModel(about) {
  const part = section("The model", traitList(about.traits), findingList(about.findings));
  if (about.timeline) timeline(part, () => about.timeline);
}

const page = JSON.parse(document.getElementById("data").textContent);
source(page.source);
if (page.hindcast) forecasts(page.hindcast);
if (page.results) experiment(page);
if (page.backtest) backtest(page.backtest, page.about);
if (page.spectrum) spectra(page.spectrum);
if (page.forecast) forecast(page);
if (page.about.traits && !page.backtest) aboutModel(page.about);

drawAll();
let drawnAt = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnAt) drawAll();
  drawnAt = innerWidth;
});
addEventListener("beforeprint", preparePrint);
matchMedia("print").addEventListener("change", () => fitTables());
for (const event of ["pointermove", "pointerdown"]) document.addEventListener(event, showTip);
