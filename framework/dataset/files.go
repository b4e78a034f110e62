package dataset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const stdin = "-"

// input is a file to read.
type input struct {
	path string
	// full is its absolute path with slashes, and name the part of that which
	// sets it apart from the other inputs.
	full, name string
	tags       map[string]string
}

// Files returns the paths that the patterns match: those of each pattern
// sorted, and none twice.
func Files(patterns []string) ([]string, error) {
	inputs, err := expand(patterns)
	var paths []string
	for _, in := range inputs {
		paths = append(paths, in.path)
	}
	return paths, err
}

func expand(patterns []string) ([]input, error) {
	if len(patterns) == 0 {
		return nil, errors.New("no data files were given")
	}
	var inputs []input
	seen := map[string]bool{}
	for _, pattern := range patterns {
		matches, err := match(pattern)
		if err != nil {
			return nil, err
		}
		for _, in := range matches {
			if in.full, err = filepath.Abs(in.path); err != nil {
				return nil, err
			}
			in.full = filepath.ToSlash(in.full)
			if !seen[in.full] {
				seen[in.full], inputs = true, append(inputs, in)
			}
		}
	}
	nameInputs(inputs)
	return inputs, nil
}

// nameInputs names each file by its path below the folder that all share.
func nameInputs(inputs []input) {
	shared := ""
	for _, in := range inputs {
		if in.path == stdin {
			continue
		}
		if shared == "" {
			shared = in.full + "/"
		}
		for shared != "" && !strings.HasPrefix(in.full, shared) {
			shared = shared[:strings.LastIndexByte(shared[:len(shared)-1], '/')+1]
		}
	}
	for i, in := range inputs {
		inputs[i].name = strings.TrimPrefix(in.full, shared)
		if in.path == stdin {
			inputs[i].name = "stdin"
		}
	}
}

func match(pattern string) ([]input, error) {
	info, err := os.Stat(pattern)
	switch {
	case pattern == stdin || err == nil && !info.IsDir():
		return []input{{path: pattern, tags: map[string]string{}}}, nil
	case err == nil:
		return dataFiles(pattern)
	case !strings.ContainsAny(pattern, "*?[{"):
		return nil, fmt.Errorf("%s: %w", pattern, errors.Unwrap(err))
	}
	base, rest := splitBase(filepath.ToSlash(filepath.Clean(pattern)))
	glob, captures := translate(rest)
	paths, err := doublestar.Glob(os.DirFS(filepath.Clean(base)), glob, doublestar.WithFilesOnly(),
		doublestar.WithNoHidden())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	slices.Sort(paths)
	var inputs []input
	for _, path := range paths {
		if tags, ok := capture(captures, path); ok {
			inputs = append(inputs, input{path: filepath.Join(base, path), tags: tags})
		}
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("%s: no file matches", pattern)
	}
	return inputs, nil
}

// splitBase parts a pattern after its longest existing folder, whose name may
// hold brackets.
func splitBase(pattern string) (base, rest string) {
	for at := len(pattern) - 1; at >= 0; at-- {
		if pattern[at] != '/' {
			continue
		}
		if info, err := os.Stat(pattern[:at+1]); err == nil && info.IsDir() {
			return pattern[:at+1], pattern[at+1:]
		}
	}
	return "", pattern
}

// translate turns each {tag} into a star, and returns an expression that
// captures the tags: nil, if there are none.
func translate(pattern string) (glob string, captures *regexp.Regexp) {
	tag := regexp.MustCompile(`^\{[A-Za-z_]\w*\}$`)
	expression := ""
	for _, token := range regexp.MustCompile(`(?s)\{[^{}]*\}|\[[^\]]+\]|\*\*/|.`).FindAllString(pattern, -1) {
		part := regexp.QuoteMeta(token)
		switch {
		case tag.MatchString(token):
			token, part = "*", "(?P<"+token[1:len(token)-1]+">[^/]+?)"
		case token == "**/":
			part = "(?:.*/)?"
		case token == "*":
			part = "[^/]*"
		case token == "?" || len(token) > 1 && token[0] == '[':
			part = "[^/]"
		case len(token) > 1 && token[0] == '{':
			part = "(?:" + strings.NewReplacer(",", "|", `\*`, "[^/]*").Replace(regexp.QuoteMeta(token[1:len(token)-1])) + ")"
		}
		glob, expression = glob+token, expression+part
	}
	if captures, _ = regexp.Compile("^" + expression + "$"); captures == nil || captures.NumSubexp() == 0 {
		return glob, nil
	}
	return glob, captures
}

// capture returns the tags of a path. A tag that occurs twice must agree.
func capture(captures *regexp.Regexp, path string) (map[string]string, bool) {
	tags := map[string]string{}
	if captures == nil {
		return tags, true
	}
	values := captures.FindStringSubmatch(path)
	for i := 1; i < len(values); i++ {
		name := captures.SubexpNames()[i]
		if earlier, ok := tags[name]; ok && earlier != values[i] {
			return nil, false
		}
		tags[name] = values[i]
	}
	return tags, values != nil
}
