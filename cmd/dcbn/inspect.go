package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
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
			return printJSON(set.Summary())
		}
		printInspection(set.Summary())
		return nil
	}
	return cmd
}

func printInspection(s dataset.Summary) {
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
	printf("\n%s\n", inspectionTable(s.Columns))

	var reasons []string
	names := map[string][]string{}
	for _, left := range s.LeftOut {
		if names[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		names[left.Reason] = append(names[left.Reason], strconv.Quote(left.Name))
	}
	if reasons != nil {
		printf("\nleft out\n")
	}
	for _, reason := range reasons {
		printf("  %s: %s\n", reason, strings.Join(names[reason], ", "))
	}
}

func inspectionTable(columns []dataset.ColumnSummary) string {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Format.Header = text.FormatDefault
	header := table.Row{"variable", "missing", "min", "mean", "max", "first", "last"}
	t.AppendHeader(header)
	var configs []table.ColumnConfig
	for number := 2; number <= len(header); number++ {
		configs = append(configs, table.ColumnConfig{Number: number, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	t.SetColumnConfigs(configs)
	for _, c := range columns {
		row := table.Row{text.StripEscape(c.Name), c.Missing}
		for _, x := range []*float64{c.Min, c.Mean, c.Max, c.First, c.Last} {
			if x == nil {
				row = append(row, "")
			} else {
				row = append(row, fmt.Sprintf("%.6g", *x))
			}
		}
		t.AppendRow(row)
	}
	return t.Render()
}
