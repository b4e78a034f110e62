// Package spectral is the fitted spectrum of a spectral DAG as a process. It
// predicts by the autoregression that the Yule–Walker equations give for that
// spectrum's autocovariances.
package spectral
