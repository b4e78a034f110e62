package report_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dcbn/dcbn/internal/check"
)

func TestReportsInABrowser(t *testing.T) {
	check.Slow(t)
	b := newBrowser(t)
	paths := pages(t)
	for name, read := range map[string]func(browser){
		"study": readStudy, "neurons": readNeurons, "stocks": readStocks, "spectrum": readSpectrum,
		"backtest": readBacktest, "forecast": readForecast, "hindcast": readHindcast,
		"cells": readCells, "hourly": readHourly, "faults": readFaults,
	} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, b.ctx}
			b.open(paths[name], 320)
			b.expect(nothingIsCut, "^$")
			b.expect(everyOptionDraws, "^$")
			b.open(paths[name], 1200)
			read(b)
		})
	}
	t.Run("back", func(t *testing.T) { goBack(browser{t, b.ctx}, paths["forecast"], paths["neurons"]) })
}

// goBack has the keyboard choose a variable, since a browser restores only what a person has changed.
func goBack(b browser, page, other string) {
	const menuAndFigure = `one("#fan-chart select").selectedOptions[0].text + " " + one("#fan-chart .plot svg").ariaLabel`
	b.open(page, 1200)
	b.ask(`one("#fan-chart select").focus()`)
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	b.expect(menuAndFigure, "^temp_max .* temp_max$")
	b.open(other, 1200)
	b.do(chromedp.NavigateBack())
	b.expect(`new Promise((done) => setTimeout(() => done(`+menuAndFigure+`), 200))`,
		"^(temp_max .* temp_max|precipitation .* precipitation)$")
}

// nothingIsCut lists the text that reaches past the page, or past the drawing that it belongs to.
const nothingIsCut = `[document.documentElement, ...all("td, th, .plot text")].filter((node) => {
	const frame = (node.closest(".plot > svg") ?? document.documentElement).getBoundingClientRect();
	const box = node.getBoundingClientRect();
	return node.parentElement ? box.width && (box.left < frame.left - 1 || box.right > frame.right + 1)
		: node.scrollWidth > innerWidth;
}).map((node) => node.textContent.slice(0, 40))`

// everyOptionDraws lists the options that show a broken number, or let a name become an element.
const everyOptionDraws = `all("select").flatMap((menu) => [2, 1, 0].filter((k) => k < menu.length).filter((k) => {
	menu.selectedIndex = k;
	menu.dispatchEvent(new Event("input", { bubbles: true }));
	return /NaN|undefined|Infinity/.test(one("main").innerHTML) || one("b, img");
}).map((k) => menu.parentNode.textContent + k))`

func readStudy(b browser) {
	b.expect(`texts("h1, main > .note")`, `report: data\|Data: 6 files, from .*s0.csv to .*s2.csv`)
	b.expect(`all("figure").filter((f) => f.querySelector(".plot svg") && f.querySelector("summary")).length`, "^14$")

	// The headline answers the spec's question, with the best classifier.
	b.expect(`one(".lead").textContent.startsWith(one("#classification td").textContent + " tells the condition best")`,
		"true")
	b.expect(`((x) => x[0] === Math.max(...x))(all("#classification > .table td:nth-child(2)").map((c) =>
		parseFloat(c.textContent)))`, "true")
	b.expect(`one("main").textContent`, "One more bit per step makes each twice as likely")

	// Everything opens on the winner, which is not the sweep's last value.
	b.expect(`all("#what-was-learned, #diagnostics").map((s) => s.querySelector("select").selectedOptions[0].text)`,
		`^<b>m/parents=3,(<b>m|dbn)/parents=3$`)
	b.expect(`texts("#model-against-model-by-group .plot text")`, `c[01]\|c[01]`)
	b.expect(`opened("#model-against-model-by-group")`, `^group\|lead \(bits per step\)\|low\|high\|each\|c[01]\|-?\d`)
	b.expect(`texts("#model-against-model-by-group td")`, `\|s0: -?\d.*; s1: .*; s2: `)
	b.expect(`texts("#gain-against-parents .legend span")`, `^<b>m\|dbn\|mvg$`)
	b.expect(`texts("#likelihood .lead")`, `dbn/parents=3 \(a Gaussian network\).* By subject, it leads .* in \d of 3`)
	b.expect(`texts("#the-models dd")`, `the row before.*One multivariate Gaussian\.`)
	b.expect(`texts("#events .lead")`, `^The gain of .* changes around events.* at the event`)
	b.expect(`new Set(all("#each-model-on-each-condition .legend rect").map((r) => r.getAttribute("opacity"))).size`, "5")
	b.expect(`opened("#gain-by-variable")`, `^variable\|gain \(bits per step\)\|[^l]`)
	b.expect(`texts("#network .node")`, "</script><b>x")

	// A saved figure says what was selected.
	b.ask(`pick("#diagnostics", "variable", "=1+1")`)
	b.expect(`saved("#calibration", "Save CSV")`,
		`^calibration-model-.*-variable-1-1.csv\n.*,selection\n1,.*; variable =1\+1"\n`)
	b.expect(`saved("#calibration", "Save SVG")`, `(?s)\.svg\n<svg xmlns=.*>variable =1\+1</text>.*>seen</text>`)
	b.expect(`saved("#network", "Save CSV")`, `,'=1\+1,`)

	// Print opens the short tables, and a dark system gets a dark page.
	b.expect(`(dispatchEvent(new Event("beforeprint")), texts("#autocorrelation-left th"))`, "their squares")
	b.expect(`(dispatchEvent(new Event("afterprint")), one("#autocorrelation-left details").open)`, "false")
	const colours = `[getComputedStyle(document.body).backgroundColor, getComputedStyle(one(".plot text")).color]`
	b.expect(colours, `^rgb\(255, 255, 255\),rgb\(27,`)
	b.prefer("dark")
	b.expect(colours, `^rgb\(21, 23, 26\),rgb\(232,`)
	b.prefer("light")
}

func readNeurons(b browser) {
	b.expect(`texts(".alert")`, "mind the gap")
	b.expect(`all(".edge").map((e) => e.textContent + " " + e.children[1].getAttribute("stroke-dasharray"))`,
		"^1 null,3 2 4,1 7 3, null,2 null$")
	b.expect(`all(".edge > :nth-child(2)").map((line) => all("#network .legend span").find((item) =>
		item.querySelector("path").getAttribute("stroke") === line.getAttribute("stroke")).textContent)`,
		"^positive,negative,positive,positive,negative$")
	b.expect(`all(".edge > :nth-child(3)").map((head) => head.getBoundingClientRect()).every((p, k, heads) =>
		heads.slice(0, k).every((q) => p.x !== q.x || Math.abs(p.y - q.y) >= p.height))`, "true")
	b.expect(b.pointAt(`all(".edge > :nth-child(3)")[1]`, 0.3),
		`(?s)neuron_00 → .*neuron_01\nlag 3\n.*confidence 24%`)

	// The keyboard sorts the table.
	b.ask(`all("#network th button").find((b) => b.textContent === "lag").focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.expect(`texts('#network td[data-name="lag"]')`, `^3\|2\|1\|1\|0$`)

	// What a search fades no longer takes the pointer.
	b.do(chromedp.SendKeys(chromedp.CSS("#network input"), "05"))
	b.expect(b.pointAt(`all(".edge > :nth-child(3)")[1]`, 0.3), `^$`)

	b.do(chromedp.EmulateViewport(320, 900))
	b.expect(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() =>
		done(texts(".node").split("|").sort()))))`, `^(left\w*…\w*_0\d,){5}left\w*…\w*_05$`)
}

func readStocks(b browser) {
	const rows = `texts('#network .plot [text-anchor="end"] text')`
	b.expect(rows, `^(C\d*, C\d* \+\d+\|){20}`)
	const listed = `all("#network tbody tr").length`
	b.expect(`(dispatchEvent(new Event("beforeprint")), `+listed+`)`, "^60$")
	b.expect(`(dispatchEvent(new Event("afterprint")), `+listed+`)`, "^15$")
	before := b.ask(rows + `.split("|").sort()`)
	b.do(chromedp.SendKeys(chromedp.CSS("#network input"), "C"))
	b.expect(`texts("#network figcaption")`, `Found C, in the block of C\d`)
	b.expect(`texts('#network td[data-name="from"]')`, `^C\|C\|C\|C$`)
	if after := b.ask(rows + `.split("|").sort()`); after != before {
		b.Errorf("the search replaced the view: %s", after)
	}
	const marked = `one('#network .plot [text-anchor="end"][font-weight="bold"] text')`
	b.ask(`pick("#network", "show", ` + marked + `.textContent)`)
	b.expect(marked+".textContent", "^C$")
	b.expect(`texts("#network figcaption")`, "among 20 variables")
}

func readCells(b browser) {
	const slopes = `d3.pairs(d3.sort(all("#network .node"), (node) => node.dataset.tip).slice(0, 5)
		.map((node) => node.firstChild.getBoundingClientRect()), (p, q) => ((p.y - q.y) / (q.x - p.x)).toFixed(2))`
	b.expect(`texts("#hidden-factors figcaption")`,
		`^Factor 1 accounts for 17% .* raises \w+_02 most. It lowers \w+_05 most`)
	b.expect(slopes, `^0.50,0.50,0.50,0.50$`)
	b.expect(`texts("#network figcaption")`, `in a row beneath: left_hippocampus_CA1_neuron_05\.`)
	b.expect(`all(".edge").filter((edge) => edge.children.length < 3).map((edge) => edge.dataset.tip)`,
		`^\w+03 — \w+01\nlag 0[^,]*$`)
}

func readFaults(b browser) {
	b.expect(`texts("#anomalies .lead")`, `from 2021-02-0\d to 2021-0[23]-\d\d, sales is too high`)
	b.expect(`texts("#on-the-series .legend span")`, `^anomaly: too high\|a closure\|sales$`)
	b.expect(`opened("#on-the-series")`, `\|sales\|a closure\|2020-04-10\|2020-04-12$`)
	b.expect(b.pointAt(`all('#on-the-series [aria-label="rect"] rect').at(-1)`, 0.5),
		`^time: 2020-04-1[0-2]\na closure: here`)
}

func readHourly(b browser) {
	const fan = "#forecast-against-what-happened"
	b.expect(`one("`+fan+` select").length`, "^20$")
	b.expect(`texts('`+fan+` [aria-label="x-axis tick label"] text')`, `^(2020-03-\d\d (00|12):00\|?){3,}$`)
	b.expect(`texts("#the-model dd")`, "the row before")
	b.ask(`pick("` + fan + `", "model", "dcbn")`)
	b.expect(`texts("`+fan+` .legend span")`, `median\|seasonal naive`)
	b.expect(`texts("#error-by-series th")`, `^series\|dcbn\|seasonal naive\|ratio\|MASE`)
	b.expect(`all("#error-by-series .plot circle").length`, "^19$")
}

func readSpectrum(b browser) {
	b.expect(`texts(".lead")`, `^1 of the 10 pairs .* alpha band`)
	b.expect(`all("#network .edge").length`, "^1$")
	b.expect(`texts("#direction .lead")`, `strongest is from plain to =1\+1, in the alpha band`)
	b.expect(`texts("#coupling li")`, `alpha \(8 to 13 Hz\): =1\+1 with plain\|`)
	b.expect(`texts("#coherence-by-band .legend span")`, `^coherence 0\|.*\|1$`)

	b.expect(`texts("#spectra figcaption")`, `drawn only when chosen: <img`)
	b.expect(`all("#coupling > .table tbody td").slice(1).map((cell) => +cell.textContent).every((x, _, row) =>
		row[0] >= Math.min(...row.slice(1)) && row[0] <= Math.max(...row.slice(1)))`, "true")

	const alphaWidth = `((x) => Math.round(x.apply(13) - x.apply(8)))(one("#spectra .plot svg").scale("x"))`
	b.expect(alphaWidth, `^[6-9]\d$`)
	b.ask(`pick("#spectra", "go to", "alpha")`)
	b.expect(alphaWidth, `^5\d\d$`)
	b.expect(b.pointAt(`one("#spectra .plot svg")`, 0.5), `(?s)^frequency \(Hz\): (9|10|11)\.\d+\n.*plain: \d`)
	b.expect(`saved("#spectra", "Save CSV")`, `^spectra-series-all-5.5-to-15.5.csv`)
	b.ask(`press("#spectra", "+")`)
	b.expect(alphaWidth, `^1\d\d\d$`)
}

func readBacktest(b browser) {
	b.expect(`texts(".lead")`, "^At 95% the model fails: its violations cluster")
	const chart = `one("#losses-and-value-at-risk .plot svg")`
	b.expect(b.pointAt(chart, 0.5), `^day: \d+\nloss: -?\d.*\nvalue at risk: \d`)
	b.expect(`texts("#backtest p")`, "equal weights in 5 assets")
	b.expect(`texts("#violations td:first-child")`, `\|306\|305\|304\|303\|302\|301\|`)
	// Beside a marker, which is nearer to the next day.
	b.expect(b.pointAt(`all("#losses-and-value-at-risk circle, #losses-and-value-at-risk [aria-label=dot] path")[0]`, 1.4),
		`(?s)^day: `+b.ask(`all("#violations td:first-child").at(-1).textContent`)+`\n.*violation: \d`)
	from, y := b.place(chart, 0.4)
	to, _ := b.place(chart, 0.6)
	left := []chromedp.MouseOption{chromedp.ButtonLeft, chromedp.ClickCount(1)}
	b.do(chromedp.MouseEvent("mousePressed", from, y, left...), chromedp.MouseEvent("mouseMoved", to, y, left[0]),
		chromedp.MouseEvent("mouseReleased", to, y, left...))
	b.expect(`texts("#losses-and-value-at-risk summary")`, `^Table of 4\d rows$`)
}

func readForecast(b browser) {
	b.ask(`pick("#forecast", "variable", "temp_max")`)
	b.expect(`texts("h1, .lead")`, `seattle-weather.csv\|7 steps ahead, at 2016-01-07, the median of temp_max is \d`)
	b.expect(`texts(".lead")`, `Over all 7 steps it peaks at [\d.]+ \(90%: [\d.]+ to [\d.]+\), and adds up to \d\d\.`)
	b.expect(b.pointAt(`one(".plot svg")`, 0.988), `^time: 2016-01-07\n90% interval, low: .*\n.*\nmedian: \d`)
	b.ask(`opened("#fan-chart").then(() => one("#fan-chart .more").click())`)
	b.expect(`texts("#fan-chart td")`, `2015-12-31\|+5\.60\|+2016-01-01`)
	b.expect(`document.activeElement.rowIndex`, "^16$")
	b.expect(`(press("#fan-chart", "+"), texts("#fan-chart td"))`, `^2015-12-05.*`)
}

func readHindcast(b browser) {
	b.expect(`one(".lead").textContent`, `forecasts best up to 5 steps ahead, from 20 origins.* 90% intervals held \d+%`)
	b.expect(`opened("#error-by-step")`, `^steps ahead\|[^1]*\|1\|0\.\d.*\|5\|[01]\.\d`)
	b.expect(b.pointAt(`one("#forecast-against-what-happened .plot svg")`, 0.988),
		`(?s)^time: 400\n90% interval.*\nmedian: .*\nwhat happened: -?\d`)
}

func TestReportsInFirefox(t *testing.T) {
	check.Slow(t)
	const spy = `<head><script>
addEventListener("error", (e) => dump("report error: " + e.message + "\n"));
addEventListener("load", () => document.querySelector(".plot svg") && dump("report drawn\n"));
</script>`
	dir := t.TempDir()
	paths := pages(t)
	frames := ""
	for name, path := range paths {
		check.File(t, dir, name+".html", strings.Replace(string(check.Must(os.ReadFile(path))), "<head>", spy, 1))
		frames += fmt.Sprintf(`<iframe src="%s.html" width="900"></iframe>`, name)
	}
	profile := filepath.Dir(check.File(t, dir, "profile/user.js", `user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);`))
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, "firefox-esr", "--headless", "--no-remote", "--profile", profile,
		"--screenshot", filepath.Join(dir, "all.png"), "file://"+check.File(t, dir, "all.html", frames)).CombinedOutput()
	drawn := bytes.Count(out, []byte("report drawn"))
	if err != nil || bytes.Contains(out, []byte("report error")) || drawn != len(paths) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAPageStaysUnderFiveMegabytes(t *testing.T) {
	g := stocks(400)
	first := g.Edges
	for lag := range 50 {
		for _, e := range first {
			e.Lag = lag + 1
			g.Edges = append(g.Edges, e)
		}
	}
	var page bytes.Buffer
	check.NoError(t, graphPage(g, nil)(&page))
	if page.Len() > 5e6 || page.Len() < 2e6 || !strings.Contains(page.String(), "some details are left out") {
		t.Errorf("the page of %d edges has %d bytes", len(g.Edges), page.Len())
	}
}

// The formatter leaves a long string on one line.
func TestScriptsKeepTo120Columns(t *testing.T) {
	for _, path := range check.Must(filepath.Glob("page/*")) {
		for k, line := range strings.Split(string(check.Must(os.ReadFile(path))), "\n") {
			if utf8.RuneCountInString(line) > 120 {
				t.Errorf("%s:%d is too long", path, k+1)
			}
		}
	}
}
