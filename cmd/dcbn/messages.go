package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// jsonMessages makes standard error one JSON object a line, for programs that run dcbn.
var jsonMessages = os.Getenv("DCBN_MESSAGES") == "json"

// message is all that goes to standard error. Its kind is note, warning, error, progress or reading.
type message struct {
	Kind    string `json:"kind"`
	Text    string `json:"text,omitempty"`
	Done    *int   `json:"done,omitempty"`
	Total   int    `json:"total,omitempty"`
	Reading any    `json:"reading,omitempty"`
}

func (m message) send() {
	switch {
	case jsonMessages:
		_ = json.NewEncoder(os.Stderr).Encode(m) // there is nowhere to report a failure
	case m.Kind == "note":
		fmt.Fprintln(os.Stderr, m.Text)
	case m.Kind == "warning":
		fmt.Fprintln(os.Stderr, "dcbn: warning:", m.Text)
	case m.Kind == "progress":
		fmt.Fprintf(os.Stderr, "dcbn: %d of %d\n", *m.Done, m.Total)
	default:
		fmt.Fprintln(os.Stderr, "dcbn:", m.Text)
	}
}

// note says what was done, where standard output may hold the result.
func note(format string, args ...any) {
	message{Kind: "note", Text: fmt.Sprintf(format, args...)}.send()
}

func warn(format string, args ...any) {
	message{Kind: "warning", Text: fmt.Sprintf(format, args...)}.send()
}

func warnOf(notes []string) {
	most := 10
	if jsonMessages {
		most = len(notes)
	}
	for _, text := range notes[:min(len(notes), most)] {
		warn("%s", text)
	}
	if len(notes) > most {
		warn("and %d more", len(notes)-most)
	}
}
