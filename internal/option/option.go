// Package option lists the fields of a struct of options, so that its flags, the
// attributes of its block and their manual come from one declaration.
package option

import (
	"reflect"
	"regexp"
	"strings"
)

// Field is a field with the tags json and help.
type Field struct {
	// Name is its name in JSON and in a spec.
	Name string
	// Value points to it.
	Value any
	// help has the word for its value in angle brackets.
	help string
}

// Fields returns the fields of the struct that options points to, and of those within it.
func Fields(options any) (fields []Field) {
	for field, value := range reflect.ValueOf(options).Elem().Fields() {
		if field.Type.Kind() == reflect.Struct {
			fields = append(fields, Fields(value.Addr().Interface())...)
		} else if help := field.Tag.Get("help"); help != "" {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields = append(fields, Field{name, value.Addr().Interface(), help})
		}
	}
	return fields
}

// Flag returns the name of the field's flag.
func (f Field) Flag() string { return strings.ReplaceAll(f.Name, "_", "-") }

var valueWord = regexp.MustCompile(`<([^<>]+)>`)

// Usage returns the help of its flag.
func (f Field) Usage() string { return valueWord.ReplaceAllString(f.help, "`$1`") }

// Sentence returns its help as a manual gives it.
func (f Field) Sentence() string {
	text := valueWord.ReplaceAllString(f.help, "$1")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

// Get returns the field's value.
func (f Field) Get() any { return reflect.ValueOf(f.Value).Elem().Interface() }

// Set copies the value of the same field of another struct.
func (f Field) Set(from Field) { reflect.ValueOf(f.Value).Elem().Set(reflect.ValueOf(from.Get())) }
