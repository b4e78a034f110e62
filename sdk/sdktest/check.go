// Package sdktest tests the mathematics of a family. `dcbn plugin check` runs
// the same code on a plugin.
package sdktest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// Check tests a marginal, a copula, a pair, a scorer, a filter or a process on
// seeded data, and returns all failures joined. It uses the default options, or
// else each of the given sets. An sdk.Composer must have been composed.
func Check(family sdk.Family, options ...sdk.Options) error {
	if pair, ok := family.(vine.Pair); ok {
		family = vine.New(pair)
	}
	info := family.Info()
	if err := checkInfo(info); err != nil {
		return fmt.Errorf("%s %q: description: %w", info.Kind, info.Name, err)
	}
	if len(options) == 0 {
		options = []sdk.Options{nil}
	}
	var failures []error
	for _, given := range options {
		o, err := info.Complete(given)
		if err != nil {
			return err
		}
		checks, err := checksOf(family, o)
		if err != nil {
			return fmt.Errorf("%s %q: %w", info.Kind, info.Name, err)
		}
		subject := fmt.Sprintf("%s %q", info.Kind, info.Name)
		if len(given) > 0 {
			subject += fmt.Sprint(" with ", given)
		}
		failures = append(failures, runAll(subject, checks)...)
	}
	return errors.Join(failures...)
}

// check tests one property, and stops at its first failure.
type check struct {
	name string
	run  func()
}

func checksOf(family sdk.Family, o sdk.Options) ([]check, error) {
	switch kind := family.Info().Kind; kind {
	case sdk.KindMarginal:
		if m, ok := family.(sdk.Marginal); ok {
			return marginal{m, o}.checks(), nil
		}
	case sdk.KindCopula:
		if c, ok := family.(sdk.Copula); ok {
			return copula{c, o}.checks()
		}
	case sdk.KindScorer:
		if s, ok := family.(sdk.Scorer); ok {
			return scorer{s, o}.checks(), nil
		}
	case sdk.KindFilter:
		if f, ok := family.(sdk.Filter); ok {
			return slices.Concat(filter{f, o}.checks(), filter{f, o}.adapterChecks()), nil
		}
	case sdk.KindProcess:
		if p, ok := family.(sdk.Process); ok {
			return process{p, o}.checks(), nil
		}
	}
	return nil,
		errors.New("its methods are not those of its kind, which must be marginal, copula, scorer, filter or process")
}

var snakeCase = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// CheckName reports why name cannot be that of a family or an option.
func CheckName(name string) error {
	if !snakeCase.MatchString(name) {
		return fmt.Errorf("the name %q must be lower-case letters, digits and underscores, starting with a letter", name)
	}
	return nil
}

func checkInfo(info sdk.Info) error {
	names := []string{info.Name}
	for _, option := range info.Options {
		if slices.Contains(names[1:], option.Name) {
			return fmt.Errorf("the option %q is declared twice", option.Name)
		}
		names = append(names, option.Name)
	}
	for _, name := range names {
		if err := CheckName(name); err != nil {
			return err
		}
	}
	if info.Version == "" || info.Summary == "" {
		return errors.New("it needs a version, which model files record, and a summary, which `dcbn families` shows")
	}
	return nil
}

// runAll runs the checks at once, as dcbn calls a family. An error that
// several of them meet, such as a crash, is reported once.
func runAll(subject string, checks []check) []error {
	outcomes := make([]error, len(checks))
	parallel.Each(len(checks), func(k int) { outcomes[k] = catch(checks[k].run) })
	var failures []error
	seen := map[string]bool{}
	for k, err := range outcomes {
		if err == nil {
			continue
		}
		cause := err
		if placed, ok := err.(located); ok { //nolint:errorlint // only the outermost place is dropped
			cause = placed.error
		}
		if !seen[cause.Error()] {
			seen[cause.Error()] = true
			failures = append(failures, fmt.Errorf("%s: %s: %w", subject, checks[k].name, err))
		}
	}
	return failures
}

// failure is the panic that ends a check.
type failure struct{ error }

// located is an error with the case in which it came.
type located struct {
	error
	where string
}

func (l located) Error() string { return l.where + ": " + l.error.Error() }
func (l located) Unwrap() error { return l.error }

func catch(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.error
		default:
			err = fmt.Errorf("it panicked: %v", r)
		}
	}()
	f()
	return nil
}

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func require(holds bool, format string, args ...any) {
	if !holds {
		must(fmt.Errorf(format, args...))
	}
}

// within runs f, and names the case if it fails.
func within(where string, f func()) {
	if err := catch(f); err != nil {
		must(located{err, where})
	}
}
