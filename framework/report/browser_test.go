package report_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/dcbn/dcbn/internal/check"
)

// helpers are in scope of every script that a test runs in a page.
const helpers = `
const all = (s) => [...document.querySelectorAll(s)];
const one = (s) => document.querySelector(s);
const texts = (s) => all(s).map((node) => node.textContent).join("|");
const press = (within, label) => all(within + " button").find((b) => b.textContent === label).click();
const pick = (within, label, option) => {
	const menu = all(within + " label").find((l) => l.textContent.startsWith(label + " ")).querySelector("select");
	menu.selectedIndex = [...menu.options].findIndex((o) => o.text.startsWith(option));
	menu.dispatchEvent(new Event("input", { bubbles: true }));
};
const saved = (within, label) => new Promise((done) => {
	let blob;
	URL.createObjectURL = (b) => ((blob = b), "#");
	HTMLAnchorElement.prototype.click = async function () { done(this.download + "\n" + await blob.text()); };
	press(within, label);
});
const opened = (within) => new Promise((done) => {
	one(within + " details").addEventListener("toggle", () => done(texts(within + " tr > *")));
	one(within + " details").open = true;
});
`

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
		"(async () => {"+helpers+"return String(await ("+script+")); })()",
		chromedp.EvalAwaitPromise))
	check.NoError(b, err)
	return answer
}

// expect matches the result of a script against a regular expression.
func (b browser) expect(script, want string) {
	b.Helper()
	if got := b.ask(script); !regexp.MustCompile(want).MatchString(got) {
		b.Errorf("%s\ngave %.1500q, want %q", script, got, want)
	}
}

func (b browser) open(path string, width int64) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate("file://"+path))
}

// place scrolls to an element, and returns the point at that share of its width, half way down.
func (b browser) place(element string, across float64) (x, y float64) {
	b.Helper()
	check.Must(fmt.Sscan(b.ask(fmt.Sprintf(`((node) => {
		node.scrollIntoView({ block: "center" });
		const box = node.getBoundingClientRect();
		return (box.x + %v * box.width) + " " + (box.y + box.height / 2);
	})(%s)`, across, element)), &x, &y))
	return x, y
}

// pointAt returns the script that reads the tip, after moving the mouse.
func (b browser) pointAt(element string, across float64) string {
	b.Helper()
	x, y := b.place(element, across)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	return `texts("#tip:not([hidden])")`
}

func (b browser) prefer(scheme string) {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	check.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}))
}
