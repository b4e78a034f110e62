package dataset

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/framework/dataset/internal/numpy"
)

// readZip reads what is a ZIP archive inside: XLSX, NPZ, or one file of text.
func readZip(name string, data []byte, o reading) (*frame.Frame, error) {
	names, contents, err := unzip(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, frame.Damaged(err))
	case slices.Contains(names, "[Content_Types].xml"):
		return readWorkbook(name, data, o)
	case !slices.ContainsFunc(names, func(member string) bool { return !strings.HasSuffix(member, ".npy") }):
		return filled(name, "NPZ", func(f *frame.Frame) (err error) {
			arrays := make([]array.Array, len(names))
			for i, member := range names {
				if arrays[i], err = numpy.Read(strings.TrimSuffix(member, ".npy"), contents[i]); err != nil {
					return err
				}
			}
			return array.Fill(f, arrays, o.arrayOptions())
		})
	case len(names) == 1:
		return delimited.Read(name, bytes.NewReader(contents[0]), o.textOptions(int64(len(contents[0]))))
	}
	return nil, fmt.Errorf("%s: the archive holds %s; unpack it, or save the data as CSV or XLSX", name, frame.List(names))
}

// unzip expands every file of an archive, and so verifies its checksum.
func unzip(data []byte) (names []string, contents [][]byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, err
	}
	budget := uint64(frame.MaxExpanded(int64(len(data))))
	for _, member := range archive.File {
		if member.FileInfo().IsDir() || strings.HasPrefix(member.Name, "__MACOSX/") {
			continue
		}
		if member.UncompressedSize64 > budget {
			return nil, nil, frame.ErrExpansion
		}
		budget -= member.UncompressedSize64
		r, err := member.Open()
		if err != nil {
			return nil, nil, err
		}
		content, err := io.ReadAll(r)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, member.Name)
		contents = append(contents, content)
	}
	return names, contents, nil
}
