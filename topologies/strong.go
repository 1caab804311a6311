package topologies

import "slices"

// StrongComponents gives each node the number of its strong component: the nodes
// that it can both reach and be reached from. In an undirected graph these are the components.
func (g *Graph) StrongComponents() (component []int32, count int) {
	// Tarjan's method, with a stack of its own since paths can be very long.
	n := g.Nodes()
	component = make([]int32, n)
	markUnreached(component)
	found, low, next := make([]int32, n), make([]int32, n), slices.Clone(g.offsets)
	var path, open []int32
	clock := int32(0)
	enter := func(node int32) {
		clock++
		found[node], low[node], path, open = clock, clock, append(path, node), append(open, node)
	}
	for root := range int32(n) {
		if found[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			node := path[len(path)-1]
			if next[node] < g.offsets[node+1] {
				to := g.neighbors[next[node]]
				if next[node]++; found[to] == 0 {
					enter(to)
				} else if component[to] == unreached {
					low[node] = min(low[node], found[to])
				}
				continue
			}
			if path = path[:len(path)-1]; low[node] < found[node] {
				parent := path[len(path)-1]
				low[parent] = min(low[parent], low[node])
				continue
			}
			for component[node] == unreached {
				component[open[len(open)-1]], open = int32(count), open[:len(open)-1]
			}
			count++
		}
	}
	return component, count
}

// LargestStrongComponent is LargestComponent with regard to directions.
func (g *Graph) LargestStrongComponent() *Graph {
	if !g.directed {
		return g.LargestComponent()
	}
	component, count := g.StrongComponents()
	sizes := make([]int, count)
	for _, c := range component {
		sizes[c]++
	}
	most := slices.Max(sizes)
	largest := component[slices.IndexFunc(component, func(c int32) bool { return sizes[c] == most })]
	nodes := make([]int32, 0, most)
	for node, c := range component {
		if c == largest {
			nodes = append(nodes, int32(node))
		}
	}
	return g.Subgraph(nodes)
}

// Period returns the greatest common divisor of the lengths of all closed walks
// in a strongly connected graph, or 0 for a single node.
func (g *Graph) Period() int {
	depth, period := g.Distances(0), int32(0)
	for node := 0; node < g.Nodes() && period != 1; node++ {
		for _, to := range g.Neighbors(node) {
			for rest := depth[node] + 1 - depth[to]; rest != 0; {
				period, rest = rest, period%rest
			}
		}
	}
	return int(period)
}

// Center returns a node of a connected, undirected graph whose greatest distance
// to any other is small, and that distance. It is the least there is unless the
// given number of breadth-first searches runs out first.
func (g *Graph) Center(searches int) (node, eccentricity int) {
	eccentricity = g.Nodes()
	least := make([]int32, g.Nodes()) // no node's eccentricity is below this
	for search, from := 0, 0; search < max(1, searches); search++ {
		depth := g.Distances(from)
		reach := slices.Max(depth)
		if int(reach) < eccentricity {
			node, eccentricity = from, int(reach)
		}
		for other, d := range depth {
			least[other] = max(least[other], d, reach-d)
		}
		hope := slices.Min(least)
		if int(hope) >= eccentricity {
			break
		}
		// Far nodes rule out many candidates, so they take turns with the best candidate.
		if from = slices.Index(least, hope); search%2 == 0 {
			from = slices.Index(depth, reach)
		}
	}
	return node, eccentricity
}
