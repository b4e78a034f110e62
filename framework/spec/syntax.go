package spec

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a spec, far above real use.
const (
	maxBytes    = 256 << 10
	maxNesting  = 32
	maxFors     = 2
	maxVariants = 10000
	maxSamples  = 20000
	maxDraws    = 1e7
)

// Error is the diagnostics of a spec, shown with their lines.
type Error struct {
	hcl.Diagnostics
	path   string
	source []byte
}

func (e Error) Error() string {
	var b strings.Builder
	files := map[string]*hcl.File{e.path: {Bytes: e.source}}
	for line := range bytes.Lines(e.source) {
		if len(line) > 500 { // too long to show
			files = nil
		}
	}
	for _, d := range e.Diagnostics[:min(len(e.Diagnostics), 5)] {
		if d.Subject != nil {
			fmt.Fprintf(&b, "%s:%d: ", d.Subject.Filename, d.Subject.Start.Line)
		}
		_ = hcl.NewDiagnosticTextWriter(&b, files, 0, false).WriteDiagnostic(d) // a Builder cannot fail
	}
	return strings.TrimSpace(strings.ReplaceAll(b.String(), ": Error: ", ": "))
}

func mistake(at hcl.Range, summary, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}}
}

// unknown is the diagnostic for a name that is not among the known ones.
func unknown(at hcl.Range, what, name string, known []string) hcl.Diagnostics {
	detail, least := "", 3
	for _, other := range known {
		if distance := levenshtein.Distance(strings.ToLower(name), other, nil); distance < least {
			detail = fmt.Sprintf(" Did you mean %q?", other)
			least = distance
		}
	}
	return mistake(at, "Unknown "+what, "There is no %s named %q.%s The choices are: %s.",
		what, name, detail, strings.Join(known, ", "))
}

func readSource(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if len(source) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d KB for a spec", path, maxBytes>>10)
	}
	return source, err
}

// parse refuses what would exhaust HCL's parser or evaluator, and what it would
// silently misread.
func parse(source []byte, path string) (*hclsyntax.Body, hcl.Diagnostics) {
	tokens, _ := hclsyntax.LexConfig(source, path, hcl.InitialPos) // the parser repeats its diagnostics
	depth, fors := 0, 0
	// HCL has no ranges. A bare 1..24 is parsed as zeros of its length, and then given its text as its value.
	plain := bytes.Clone(source)
	ranges := map[hcl.Range]string{}
	for k, token := range tokens {
		switch text := string(token.Bytes); token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp,
			hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth--
		case hclsyntax.TokenNewline:
			if depth <= 1 {
				fors = 0
			}
		case hclsyntax.TokenIdent:
			if text == "for" {
				fors++
			}
		case hclsyntax.TokenQuotedLit:
			if strings.Contains(strings.NewReplacer(`\\`, "", `\"`, "", `\u`, "").Replace(text), `\`) {
				return nil, mistake(token.Range, "Backslash in text",
					`A backslash starts an escape such as \t or \n. Write a path with forward slashes, or double each backslash.`)
			}
		case hclsyntax.TokenNumberLit:
			if strings.Contains(text, "..") {
				ranges[token.Range] = text
				copy(plain[token.Range.Start.Byte:], strings.Repeat("0", len(text)))
				continue
			}
			if x, err := strconv.ParseFloat(text, 64); err != nil || len(text) > 40 || x != 0 && math.Abs(math.Log10(x)) > 30 ||
				x == 0 && strings.ContainsAny(text, "eE") {
				return nil, mistake(token.Range, "Number out of range", "A number must be 0, or between 1e-30 and 1e30.")
			}
			if len(text) == 4 && k+2 < len(tokens) && tokens[k+1].Range.Start == token.Range.End &&
				len(tokens[k+2].Bytes) == 2 &&
				(tokens[k+1].Type == hclsyntax.TokenMinus || tokens[k+1].Type == hclsyntax.TokenSlash) {
				return nil, mistake(token.Range, "Date without quotes",
					`This would be read as arithmetic. Write a date in quotes, as in "2020-01-15".`)
			}
		}
		if depth > maxNesting || fors > maxFors {
			return nil, mistake(token.Range, "Nested too deeply",
				"A spec may nest %d brackets, and hold %d for expressions in one value.", maxNesting, maxFors)
		}
	}
	f, diagnostics := hclsyntax.ParseConfig(plain, path, hcl.InitialPos)
	body := f.Body.(*hclsyntax.Body)
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(*hclsyntax.LiteralValueExpr); ok && ranges[e.SrcRange] != "" {
			e.Val = cty.StringVal(ranges[e.SrcRange])
		}
		return nil
	})
	return body, diagnostics
}

// Format returns a spec's text as it is, and laid out in the usual way.
func Format(path string) (source, formatted []byte, err error) {
	if source, err = readSource(path); err != nil {
		return nil, nil, err
	}
	if _, diagnostics := parse(source, path); diagnostics.HasErrors() {
		return nil, nil, Error{diagnostics, path, source}
	}
	return source, hclwrite.Format(source), nil
}
