// Package confound takes out of a design what would join variables that do not
// act on one another: offsets between recordings, the mean response in a trial,
// drift, seasons, responses to exogenous series, and a variable's own past
// beyond the model's lags.
//
// Each is tested on the residuals of a first graph, and taken out only where
// those show it. Data without any cost a few passes over the rows.
package confound
