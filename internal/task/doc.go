// Package task runs independent pieces of work, each of which leaves one result
// file. A rerun does only those whose file is missing.
package task
