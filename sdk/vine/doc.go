// Package vine makes a copula with any number of parents out of a bivariate
// family, a [Pair].
//
// The copula is a D-vine regression. The parents x₁ … xₖ are ordered by the
// size of their correlation with the child y, in normal scores, and
//
//	log ratio = Σⱼ log c(F(y | x₁ … xⱼ₋₁), F(xⱼ | x₁ … xⱼ₋₁); θⱼ).
//
// Every pair that holds the child belongs to the family, with a rotation and
// parameters of its own, fitted in turn by maximum likelihood. The pairs among
// the parents are Gaussian. They only decide what the child is conditioned on,
// so the ratio is a density whatever the parents' true dependence; k parents
// cost k fits rather than k(k+1)/2; and the family need not be exchangeable.
//
// With u for the child and v for the parent, the rotations are those of
// vinecopulib:
//
//	  0: c(u, v)       90: c(1−u, v)
//	180: c(1−u, 1−v)  270: c(u, 1−v)
package vine
