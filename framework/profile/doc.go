// Package profile diagnoses a data set: it says of each column what decides the model that the set gets.
//
// The choice itself is a pure function of the profile, in the root package's default.go. Seasons, breaks, lags and
// factors are no such choices: they are terms of the chosen model, which its fit keeps where they pay.
package profile
