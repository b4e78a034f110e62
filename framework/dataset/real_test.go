package dataset_test

import (
	"path/filepath"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset/inspection"
	"github.com/dcbn/dcbn/internal/shareddata"
)

// The figures are from pandas, SciPy and NumPy.
func TestFilesAsTheirOwnersHaveThem(t *testing.T) {
	for _, c := range []struct {
		file                   string
		options                options
		rows, columns, missing int
		// means is the sum of the columns' means.
		means float64
	}{
		{"messy/AirQualityUCI.csv", options{Missing: []string{"-200"}}, 9357, 13, 16701, 6013.26408996},
		{"messy/AirQualityUCI.xlsx", options{}, 9357, 13, 0, 5182.26341185},
		{"messy/yahoo-aapl.csv", options{}, 6081, 6, 0, 13640074.8154},
		{"messy/yfinance-eurusd.csv", options{}, 1301, 5, 0, 4.42627516464},
		{"messy/yfinance-8-tickers.csv", options{Columns: []string{"Adj Close/*"}}, 2888, 8, 0, 1192.90944908},
		{"messy/F-F_Research_Data_Factors.CSV", options{}, 1182, 4, 0, 1.47114213198},
		{"messy/F-F_Research_Data_Factors.CSV", options{Table: 2}, 98, 4, 0, 18.9432653061},
		{"messy/F-F_Research_Data_Factors_daily.CSV", options{}, 25901, 4, 0, 0.0613092158604},
		{"messy/48_Industry_Portfolios.CSV", options{Missing: []string{"-99.99"}}, 1182, 48, 2400, 50.3353709788},
		{"messy/fredgraph.csv", options{}, 514, 4, 28, 19.4397603985},
		{"messy/prices-long.csv", options{}, 1352, 8, 0, 1448.01641642},
		{"messy/prices-long.parquet", options{LongName: "symbol", LongValue: "close"}, 2953, 9, 1923, 3897.97379318},
		{"messy/prices-with-gaps.csv", options{}, 2181, 6, 324, 4476.83007757},
		{"messy/netsim-sim1-v5.mat", options{}, 10000, 5, 0, -2.57571741713e-18},
		{"messy/fieldtrip-eeg-v7.mat", options{}, 2001, 125, 0, -3006.5644706},
		{"neural/native/zf_20170215-f3.mat", options{}, 5660, 75, 0, 46.2759958331},
		{"neural/native/Experiment_552195520_excerpt.mat", options{}, 6001, 74, 0, 0.549817010339},
		{"messy/Subject00_2.edf", options{}, 30007, 21, 0, -0.491144782581},
	} {
		t.Run(c.file, func(t *testing.T) {
			s := inspection.Of(read(t, shareddata.Path(t, c.file), c.options))
			missing, means := 0, 0.0
			for _, column := range s.Columns {
				missing, means = missing+column.Missing, means+*column.Mean
			}
			if s.Rows != c.rows || len(s.Columns) != c.columns || s.Sequences != 1 || missing != c.missing ||
				!near([]float64{means}, []float64{c.means}) {
				t.Errorf("got %d x %d in %d sequences, %d missing, means %v", s.Rows, len(s.Columns), s.Sequences, missing, means)
			}
		})
	}
}

func TestEMG(t *testing.T) {
	s := read(t, filepath.Join(shareddata.Path(t, "emg"), "{subject}", "{kind}", "{action}.txt"), options{})
	if s.Rows() != 797_426 || len(s.Names) != 8 || len(s.Sequences) != 80 ||
		s.Sequences[79].Tags["subject"] != "sub4" || s.Notes != nil {
		t.Errorf("got %d x %d in %d sequences, with the notes %q", s.Rows(), len(s.Names), len(s.Sequences), s.Notes)
	}
}
