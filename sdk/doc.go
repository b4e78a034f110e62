// Package sdk holds the contracts between dcbn and its families. A built-in
// family and a plugin implement the same ones.
//
// There are five kinds of family: [Marginal], [Copula], [Scorer], [Filter] and
// [Process]. The first four can be served as plugins.
//
// Every call takes whole columns. Marginals and copulas exchange normal
// scores, z = Φ⁻¹(F(x)), which keep their precision in both tails. Fitted
// parameters are plain numbers, so a family holds no state and every method
// may be called concurrently. No method may keep or change its inputs.
//
// Optional capabilities, each with a fallback in this package:
//
//   - [MarginalInverter]: see [InvertMarginal].
//   - [CopulaInverter]: see [InvertCopula].
//   - [Binder]: see [Bind].
//   - [Migrator]: a family that opens the model files of its earlier versions.
//   - [Adapter]: a filter that reads the clock and chooses its own variables.
//   - [Composer]: a process that is made of other families, or wraps a process.
//   - [Lagger]: a process that needs other lags than the model declares.
//
// A fitted process is a [Law], and declares what it can do in its [Traits].
package sdk
