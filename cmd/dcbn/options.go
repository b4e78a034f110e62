package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/internal/option"
)

// addOptions adds a flag for each field.
func addOptions(flags *pflag.FlagSet, fields []option.Field) {
	for _, field := range fields {
		name, usage := field.Flag(), field.Usage()
		switch value := field.Value.(type) {
		case *string:
			flags.StringVar(value, name, "", usage)
		case *[]string:
			flags.StringSliceVar(value, name, nil, usage)
		case *float64:
			flags.Float64Var(value, name, 0, usage)
		case *int:
			flags.IntVar(value, name, 0, usage)
		case *bool:
			flags.BoolVar(value, name, false, usage)
		case **int:
			flags.Var(optional[int]{value, strconv.Atoi}, name, usage)
		case **bool:
			flags.VarPF(optional[bool]{value, strconv.ParseBool}, name, "", usage).NoOptDefVal = "true"
		}
	}
}

// optional is a flag whose value is nil unless it is given.
type optional[T any] struct {
	value **T
	parse func(string) (T, error)
}

func (o optional[T]) Set(text string) error {
	value, err := o.parse(text)
	*o.value = &value
	return err
}

func (o optional[T]) String() string {
	if *o.value == nil {
		return ""
	}
	return fmt.Sprint(**o.value)
}

func (optional[T]) Type() string { return fmt.Sprintf("%T", *new(T)) }

// explainValue says in plain words why a flag's value was refused.
func explainValue(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	cause := invalid.Unwrap()
	if bad, ok := errors.AsType[*strconv.NumError](cause); ok {
		wanted := map[string]string{
			"ParseFloat": "a number", "ParseBool": "true or false", "ParseUint": "a whole number from 0 up",
		}
		cause = fmt.Errorf("%q is not %s", bad.Num, cmp.Or(wanted[bad.Func], "a whole number"))
		if errors.Is(bad, strconv.ErrRange) {
			cause = fmt.Errorf("%s is too large", bad.Num)
		}
	}
	return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, cause)
}
