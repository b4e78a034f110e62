package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/inspection"
	"github.com/dcbn/dcbn/internal/table"
)

func inspectCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect DATA...",
		Short: "Show what is read from data files, and how",
		Example: `  dcbn inspect specs/seattle-weather.csv
  dcbn inspect prices.parquet --long symbol,close --prepare log_returns --json`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(inspection.Of(set))
		}
		printInspection(inspection.Of(set))
		return nil
	}
	return cmd
}

func printInspection(s inspection.Inspection) {
	const mostFiles = 5
	for _, file := range s.Files[:min(len(s.Files), mostFiles)] {
		printf("file       %s: %s\n", file.File, strings.Join(file.Details, "; "))
	}
	if len(s.Files) > mostFiles {
		printf("           and %d more files\n", len(s.Files)-mostFiles)
	}
	printf("rows       %d\nsequences  %d\nvariables  %d\n", s.Rows, s.Sequences, len(s.Columns))
	if t := s.Time; t != nil {
		printf("time       %s: %s to %s, %s\n", t.Name, t.First, t.Last, t.Clock)
		if t.Holidays > 0 {
			printf("holidays   %d rows without values, dropped\n", t.Holidays)
		}
	}
	if s.Rate >= 1 || s.Rate > 0 && s.Time == nil {
		printf("rate       %g Hz\n", s.Rate)
	}
	if len(s.Events) > 0 {
		printf("events     %d\n", len(s.Events))
	}
	if s.Tags != nil {
		printf("tags       %q\n", s.Tags)
	}
	printf("\n")
	printColumns(s.Columns)

	if len(s.LeftOut) > 0 {
		printf("\nleft out\n")
	}
	for _, line := range byReason(s.LeftOut) {
		printf("  %s\n", line)
	}
}

// byReason returns a line for each reason to leave columns out, with their names.
func byReason(leftOut []dataset.LeftOut) (lines []string) {
	var reasons []string
	names := map[string][]string{}
	for _, left := range leftOut {
		if names[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		names[left.Reason] = append(names[left.Reason], strconv.Quote(left.Name))
	}
	for _, reason := range reasons {
		lines = append(lines, reason+": "+strings.Join(names[reason], ", "))
	}
	return lines
}

func printColumns(columns []inspection.Column) {
	var rows [][]string
	for _, c := range columns {
		row := []string{c.Name, strconv.Itoa(c.Missing)}
		for _, x := range c.Statistics() {
			text := ""
			if x != nil {
				text = fmt.Sprintf("%.6g", *x)
			}
			row = append(row, text)
		}
		rows = append(rows, append(row, c.Kind))
	}
	header := slices.Concat([]string{"variable", "missing"}, inspection.Statistics, []string{"kind"})
	printf("%s\n", table.Align(header, rows, func(column int) bool { return column == 0 || column == len(header)-1 }))
}
