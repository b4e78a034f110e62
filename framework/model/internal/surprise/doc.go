// Package surprise gives rows and cells their tail probabilities.
//
// If a model is right, its innovations are independent and standard normal, so the sum
// of their squares in a row is χ². Real rows are often wilder than any model of them:
// cells burst together, or spike. The tail probabilities are therefore read off the
// distribution that the surprise, −log of the χ² probability, had in the training rows.
//
// A fault too slight for any one row builds up evidence over many (recent.go).
package surprise
