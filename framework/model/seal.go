package model

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A model file ends with a checksum of all else in it. That is taken of the canonical form of RFC 8785, so it outlasts
// a program that indents the file, sorts its keys or spells its numbers in another way.

func sealMember(sum string) []byte { return fmt.Appendf(nil, `"checksum":%q`, sum) }

func canonical(object []byte) ([]byte, error) {
	value := jsontext.Value(slices.Clone(object))
	err := value.Canonicalize(jsontext.AllowInvalidUTF8(true))
	return value, err
}

func sumOf(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

// WriteSealed writes the JSON of a model as its file, with the checksum as a last member.
func WriteSealed(w io.Writer, object []byte) error {
	text, err := canonical(object)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s,%s}\n", object[:len(object)-1], sealMember(sumOf(text)))
	}
	return err
}

// checkSeal refuses a file whose checksum is not that of the rest. One without a checksum passes.
func checkSeal(file []byte, sum *string) error {
	if sum == nil {
		return nil
	}
	text, err := canonical(file)
	if err != nil || sumOf(bytes.Replace(text, append(sealMember(*sum), ','), nil, 1)) != *sum {
		return errors.New("the model file is damaged, or was edited: its checksum is wrong; " +
			`restore it or fit it again, or remove its field "checksum" if the edit is meant`)
	}
	return nil
}
