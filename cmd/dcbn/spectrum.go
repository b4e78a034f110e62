package main

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/internal/folder"
)

func spectrumCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spectrum DATA... --out FOLDER",
		Short: "Estimate spectra and coherence, and the graph of dependence at any lag",
		Long: "Estimate spectra, coherence, Granger causality by band and the spectral graph." +
			" Frequencies are in Hz if the rate is known and at " +
			"least a row a minute, and otherwise in cycles per step.",
		Example: `  dcbn spectrum eeg.edf --exclude 'ECG*' --band 1,40 --out eeg
  dcbn spectrum cells.csv --rate 30 --marginal smooth --bands slow=0,1 --bands fast=1,15 --out cells`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	bootstrap := addBootstrapFlags(cmd)
	flags := addSearchFlags(cmd)
	out := addOutputFolder(cmd, "spectrum")
	tables := addTablesFlag(cmd)
	places := addPositionsFlag(cmd)
	band := cmd.Flags().String("band", "", "score the graph on the frequencies `LOW,HIGH` alone")
	bands := cmd.Flags().StringArray("bands", nil, "a band to average over, as `NAME=LOW,HIGH` (default EEG's, or thirds)")
	smoothing := cmd.Flags().String("smoothing", "family", "a window for each `family`, or one that is global")
	penalty := cmd.Flags().String("penalty", "corrected", "corrected, or the paper's plain aic")
	prewhiten := cmd.Flags().Bool("prewhiten", true, "take out each series' own autoregression before smoothing")
	cmd.Flags().StringVar(&flags.marginal, "marginal", "",
		"analyse the normal scores under the marginal of this `NAME`, instead of the data")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		positions, err := dataset.ReadPositions(*places, set.Names)
		if err != nil {
			return err
		}
		process := dcbn.Choice{Name: "spectral"}.Set("smoothing", *smoothing).Set("penalty",
			*penalty).Set("prewhiten", *prewhiten)
		if *band != "" {
			b, err := parseBand("="+*band, set.Rate)
			if err != nil {
				return err
			}
			process = process.Set("low", b.Low).Set("high", b.High)
		}
		named := make([]spectrum.Band, len(*bands))
		for k, text := range *bands {
			if named[k], err = parseBand(text, set.Rate); err != nil {
				return err
			}
		}
		flags.process = process.String()
		config, err := flags.resolve(a.library().Catalog, dcbn.Config{}, nil)
		if err != nil {
			return err
		}
		analysis, err := a.library().Spectrum(cmd.Context(), set, config, *bootstrap)
		if err != nil {
			return err
		}
		if len(named) > 0 {
			analysis.Bands = named
		}
		analysis.Graph.Positions = positions
		files := folder.Files{}
		for name, rows := range analysis.Tables() {
			files.AddTable(name, rows, tables.parquet)
		}
		files["report.html"] = func(w io.Writer) error { return report.Spectrum(w, analysis, report.SourceOf(set)) }
		if err := folder.Write(cmd.Context(), *out, files); err != nil {
			return err
		}
		if analysis.Evoked {
			printf("The series respond to the trials, so the tests and graphs are of each trial less the mean one.\n")
		}
		printf("%d series, window r = %.1f (df %.1f), %d edges; %s.\nThe report is %s\n",
			len(analysis.Names), analysis.R, analysis.DF, len(analysis.Graph.Edges), spectrum.Note,
			filepath.Join(*out, "report.html"))
		return nil
	}
	return cmd
}

// parseBand reads NAME=LOW,HIGH into cycles per step.
func parseBand(text string, rate float64) (spectrum.Band, error) {
	name, limits, _ := strings.Cut(text, "=")
	first, second, _ := strings.Cut(limits, ",")
	low, badLow := strconv.ParseFloat(strings.TrimSpace(first), 64)
	high, badHigh := strconv.ParseFloat(strings.TrimSpace(second), 64)
	unit, units := spectrum.OutputRate(rate), "Hz"
	if unit == 0 {
		unit = 1
		units = "cycles per step; Hz need a --rate of at least a row a minute"
	}
	if badLow != nil || badHigh != nil || !(low >= 0 && low < high && high <= unit/2*(1+1e-9)) {
		return spectrum.Band{}, misusef("the band %q must be LOW,HIGH between 0 and %g %s",
			strings.TrimPrefix(text, "="), unit/2, units)
	}
	return spectrum.Band{Name: name, Low: low / unit, High: min(high/unit, 0.5)}, nil
}
