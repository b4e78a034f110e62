package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/dcbn/dcbn/internal/atomicfile"
)

// Store is a folder of results. Any number of processes may write to it.
type Store struct{ dir string }

// State is how far a task has come.
type State int

// The states, by the first byte of the task's file.
const (
	Missing State = 0
	Done    State = '+'
	Failed  State = '-'
)

// Open makes the folder if need be.
func Open(dir string) (*Store, error) { return &Store{dir}, os.MkdirAll(dir, 0o777) }

// A file is a line with its state and checksum, then the result or the error.
// The checksum catches a file that a crash of the machine has cut short.
func header(state State, body []byte) []byte {
	return fmt.Appendf(nil, "%c%08x\n", state, crc32.ChecksumIEEE(body))
}

// Put stores a task's result or, if there is one, its failure.
func (s *Store) Put(key string, result any, failure error) error {
	state, body := Done, []byte(nil)
	if failure == nil {
		body, failure = json.Marshal(result)
	}
	if failure != nil {
		state, body = Failed, []byte(failure.Error())
	}
	return atomicfile.Write(filepath.Join(s.dir, key), func(w io.Writer) error {
		_, err := w.Write(append(header(state, body), body...))
		return err
	})
}

func (s *Store) read(key string) (State, []byte) {
	data, _ := os.ReadFile(filepath.Join(s.dir, key)) // what cannot be read is done again
	if _, body, ok := bytes.Cut(data, []byte("\n")); ok && bytes.HasPrefix(data, header(State(data[0]), body)) {
		return State(data[0]), body
	}
	return Missing, nil
}

// State returns how far the task has come.
func (s *Store) State(key string) State {
	state, _ := s.read(key)
	return state
}

// Get reads a task's result, or returns its failure.
func (s *Store) Get(key string, result any) error {
	switch state, body := s.read(key); state {
	case Done:
		return json.Unmarshal(body, result)
	case Failed:
		return errors.New(string(body))
	}
	return errors.New("it left no result")
}

// Missing returns the tasks that have not ended.
func (s *Store) Missing(tasks []Task) (missing []Task) {
	for _, t := range tasks {
		if s.State(t.Key) == Missing {
			missing = append(missing, t)
		}
	}
	return missing
}

// ForgetFailures makes the failed tasks missing again.
func (s *Store) ForgetFailures(tasks []Task) error {
	for _, t := range tasks {
		if s.State(t.Key) == Failed {
			if err := os.Remove(filepath.Join(s.dir, t.Key)); err != nil {
				return err
			}
		}
	}
	return nil
}
