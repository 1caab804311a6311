// Package gossipcalc tells how many steps gossip and decentralised optimisation
// take on a network, and whether the theory is right.
//
// It holds no code itself. Start with package experiment, which does all that
// the gossipcalc command does; the packages topologies, matrix, spectral,
// chebyshev, bounds and algorithms are its parts.
package gossipcalc
