package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

func TestPatternsAndTags(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"lab [1]/s2/walk.csv": "b,a\n5,6\n7,8\n",
		"lab [1]/s1/walk.csv": "a,b\n1,2\n",
		"lab [1]/s1/run.csv":  "a,b,empty\n3,4,\n",
		"{odd}*.csv":          "sequence,a\nx,1\ny,2\n",
		"tags.csv":            "\ufefffile;group\r\ns1\\walk.csv;ill\r\nwalk.csv;well\r\nrun;\r\n",
	}))
	absolute, _ := filepath.Abs("lab [1]/**/*.csv")
	for _, c := range []struct{ pattern, tags, want string }{
		{"lab [1]/s{subject}/{action}.csv", "", "s1/run.csv map[action:run subject:1] s1/walk.csv map[action:walk " +
			"subject:1] s2/walk.csv map[action:walk subject:2] "},
		{absolute, "tags.csv", "s1/run.csv map[] s1/walk.csv map[group:ill] s2/walk.csv map[group:well] "},
		{"{odd}*.csv", "", "x map[sequence:x] y map[sequence:y] "},
	} {
		got := ""
		for _, q := range read(t, c.pattern, options{Tags: c.tags}).Sequences {
			got += fmt.Sprintf("%s %v ", q.Name, q.Tags)
		}
		if got != c.want {
			t.Errorf("%s: got %s", c.pattern, got)
		}
	}
	if got, want := show(t, read(t, absolute, options{})),
		"sequence,a,b s1/run.csv,3,4 s1/walk.csv,1,2 s2/walk.csv,6,5 s2/walk.csv,8,7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if paths, err := dataset.Files([]string{"tags.csv", "t*.csv", "-"}); err != nil ||
		strings.Join(paths, " ") != "tags.csv -" {
		t.Errorf("got %q, %v", paths, err)
	}
}

func TestFilesThatDoNotMatch(t *testing.T) {
	clocked := func(step int) string {
		return lines("time,a", 12, func(i int) string { return fmt.Sprintf("%d,%d", step*i, noise(i)) })
	}
	t.Chdir(folder(t, map[string]string{
		"ab": "a,b\n1,2\n", "ac": "a,c\n3,4\n", "dated": clean, "fast": clocked(1), "slow": clocked(2),
		"in/x": "", "tags": "file,g\nab,1\n",
	}))
	for patterns, want := range map[string]string{
		"ab ac":     `ab has no numeric column "c", which ac has`,
		"ab dated":  "do not keep time in the same way",
		"fast slow": "the time step of slow",
		"in":        "is a folder",
		"*.csv":     "no file matches",
		"absent":    "absent: ",
	} {
		if _, err := dataset.Read(strings.Fields(patterns), options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", patterns, err)
		}
	}
	if _, err := dataset.Read([]string{"ac"}, options{Tags: "tags"}); err == nil ||
		!strings.Contains(err.Error(), "no row names the file ac") {
		t.Errorf("got %v", err)
	}
}

func TestStandardInput(t *testing.T) {
	file, err := os.Open("testdata/plain.parquet")
	if err != nil {
		t.Fatal(err)
	}
	defer func(saved *os.File) { os.Stdin = saved; file.Close() }(os.Stdin)
	os.Stdin = file
	if s := read(t, "-", options{}); show(t, s) != dated || s.Sequences[0].Name != "stdin" {
		t.Errorf("got %s in %v", show(t, s), s.Sequences)
	}
}
