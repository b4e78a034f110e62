// Package spec reads the HCL file that declares an experiment. A mistake gets a
// diagnostic with its file and line before any work starts.
package spec
