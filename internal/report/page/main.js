// The page: a section for each part of the data that is present.

const page = JSON.parse(document.getElementById("data").textContent);
if (page.results) {
  verdict(page.results);
  if (page.results.classification) classification(page.results);
  if (page.results.comparison) conditions(page.results.comparison);
  events(page.results);
  if (page.portraits) learned(page.portraits);
  diagnostics(page.results);
  provenance(page.results);
}
if (page.backtest) backtest(page.backtest);
if (page.spectrum) spectra(page.spectrum);

let drawnAt = 0;
function drawAll() {
  if (innerWidth !== drawnAt) redraws.forEach((redraw) => redraw());
  drawnAt = innerWidth;
}
drawAll();
addEventListener("resize", drawAll);
