package report_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/report"
	"github.com/dcbn/dcbn/internal/synth"
)

var names = []string{"</script><b>x", `a"b\c`, "=1+1", "plain", "<img src=//localhost/x>"}

// reports writes one of each kind, and returns their paths with the number of
// figures that each should have.
func reports(t *testing.T) map[string]int {
	dir := t.TempDir()
	for k := range 6 {
		set := synth.Sparse(5, uint64(k/3)).Sample(400, uint64(k))
		set.Names, set.Columns[0][200] = names, 12
		check.File(t, dir, fmt.Sprintf("data/c%d/s%d.csv", k/3, k%3), synth.CSV(set))
	}
	results := check.Must(dcbn.Run(t.Context(), check.File(t, dir, "spec.hcl", `# </pre><b>
data { files = ["data/{condition}/{subject}.csv"] }
sweep "parents" { values = [0, 1, 3] }
model "<b>m" { max_parents = sweep.parents }
model "dense" {
  process "student" {}
}
baseline "dbn" { max_parents = sweep.parents }
evaluate "leave_out" { tag = "subject" }
classify { label = "condition" }
compare { tag = "condition" }
bootstrap { count = 5 }
events {}
`), dir))
	if len(results.Failures) > 0 {
		t.Fatal(results.Failures)
	}
	library, returns := dcbn.Open(nil), synth.Returns(5, 400, 1)
	returns.Names = names
	outcome := check.Must(risk.Backtest{Portfolio: risk.Portfolio{Returns: risk.Log, Level: 0.9}, Window: 200,
		Samples: 200}.Run(t.Context(), library.Catalog, returns))
	analysis := check.Must(library.Spectrum(t.Context(), returns, dcbn.Config{}, stability.Bootstrap{Count: 2}))
	check.NoError(t, atomicfile.Write(filepath.Join(dir, "backtest.html"), func(w io.Writer) error {
		return report.Backtest(w, outcome)
	}))
	check.NoError(t, atomicfile.Write(filepath.Join(dir, "spectrum.html"), func(w io.Writer) error {
		return report.Spectrum(w, analysis)
	}))
	return map[string]int{
		filepath.Join(dir, "report.html"): 14, filepath.Join(dir, "backtest.html"): 1, filepath.Join(dir, "spectrum.html"): 4,
	}
}

// browser is a page in headless Chromium, which notes errors and requests.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	check.Available(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.WSURLReadTimeout(time.Minute), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true))
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, stop := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var complaints sync.Map
	check.NoError(t, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints.Store(e.ExceptionDetails.Exception.Description, true)
		case *runtime.EventConsoleAPICalled:
			complaints.Store(fmt.Sprint("console: ", e.Args), true)
		case *log.EventEntryAdded:
			complaints.Store(e.Entry.Text, true)
		case *network.EventRequestWillBeSent:
			if url := e.Request.URL; !strings.HasPrefix(url, "data:") && e.Type != network.ResourceTypeDocument {
				complaints.Store("a request for "+url, true)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stop()
		for complaint := range complaints.Range {
			t.Error(complaint)
		}
	})
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check.NoError(b, chromedp.Do(b.ctx, actions...))
}

func (b browser) ask(script string) string {
	b.Helper()
	answer, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](
		`(async () => { const all = (s) => [...document.querySelectorAll(s)]; return String(await (`+script+`)); })()`,
		chromedp.EvalAwaitPromise))
	check.NoError(b, err)
	return answer
}

func (b browser) expect(script, want string) {
	b.Helper()
	if got := b.ask(script); !strings.Contains(got, want) {
		b.Errorf("%s\ngave %q, want %q", script, got, want)
	}
}

func TestReportsInABrowser(t *testing.T) {
	b := newBrowser(t)
	for path, figures := range reports(t) {
		for _, width := range []int64{375, 1200} {
			b.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate("file://"+path))
			b.expect(`"[" + all("figure").filter((f) => f.querySelector("svg .mark")).length + "]"`,
				fmt.Sprintf("[%d]", figures))
			b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		}
		// Every option of every menu draws, and no name becomes an element.
		b.expect(`all("select").every((menu) => [...menu.options].reverse().every((option) => {
			menu.value = option.value;
			menu.dispatchEvent(new Event("input"));
			return !/NaN|undefined|Infinity/.test(document.querySelector("main").innerHTML) && !document.querySelector("b, img");
		}))`, "true")
		if filepath.Base(path) == "report.html" {
			b.useTheNetwork()
		}
	}
}

func (b browser) useTheNetwork() {
	b.expect(`all("#network .node").map((n) => n.textContent)`, "</script><b>x")
	var x, y float64
	check.Must(fmt.Sscanf(b.ask(`(() => {
		const edge = all("#network .edge").at(-1);
		edge.scrollIntoView({ block: "center" });
		const p = edge.getPointAtLength(edge.getTotalLength() / 2).matrixTransform(edge.getScreenCTM());
		return p.x + " " + p.y;
	})()`), "%g %g", &x, &y))
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	b.expect(
		`all("#tip:not([hidden])").map((tip) => /lag \d\nstrength .*\nconfidence \d+%[^]*copula gaussian/.test(tip.textContent))`, "true")

	const shown = `all('#network .edge[opacity="0.75"]')`
	before := b.ask(shown + ".length")
	b.do(chromedp.SendKeys(chromedp.CSS("#network input"), "=1"))
	b.expect(shown+".length < "+before+" && "+
		shown+`.map((e) => e.dataset.tip.includes("=1+1")).reduce((a, b) => a && b)`, "true")
	const saved = `new Promise((done) => { URL.createObjectURL = (blob) => (done(blob.text()), "#"); HTMLAnchorElement.prototype.click = () => {}; all("#network button")[%d].click(); })`
	b.expect(fmt.Sprintf(saved, 0), `<svg xmlns="http://www.w3.org/2000/svg"`)
	b.expect(fmt.Sprintf(saved, 1), ",'=1+1,")
}
