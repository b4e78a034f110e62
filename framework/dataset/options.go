package dataset

// Options say how to read files. The zero value suits most.
type Options struct {
	// Time and Sequence name the columns that hold the time and the sequence.
	Time     string `json:"time,omitempty"`
	Sequence string `json:"sequence,omitempty"`
	// Columns and Exclude are names or globs.
	Columns []string `json:"columns,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Missing lists further marks of a missing cell.
	Missing []string `json:"missing,omitempty"`
	// Prepare lists the steps that turn what was read into what is modelled.
	Prepare []string `json:"prepare,omitempty"`
	// Rate is in rows per second.
	Rate float64 `json:"rate,omitempty"`
	// From and To limit the rows by time, inclusively.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// LongName and LongValue name the columns of a table in long form.
	LongName  string `json:"long_name,omitempty"`
	LongValue string `json:"long_value,omitempty"`
	// Transpose says that the variables are in rows.
	Transpose bool `json:"transpose,omitempty"`
}
