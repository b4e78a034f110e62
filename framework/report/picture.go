package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// mostNamed is the number of variables whose names fit along a matrix.
const mostNamed = 36

// picture is a graph with closely joined variables next to one another, the strongest edges first and, if it is large,
// its blocks.
type picture struct {
	graph.Graph
	Blocks []block `json:"blocks,omitempty"`
	// Unplaced names the variables that were given no position, where others were.
	Unplaced []string `json:"unplaced,omitempty"`
}

// block is a group of closely joined variables, named after the most connected.
type block struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
}

func newPicture(g *graph.Graph, positions graph.Positions) *picture {
	if g == nil {
		return nil
	}
	p := &picture{Graph: *g}
	p.Names = g.Arranged()
	places := make(map[string]int, len(g.Names))
	for j, name := range g.Names {
		places[name] = j
	}
	p.Hidden = num.Columns(len(g.Hidden), len(g.Names))
	for k, loadings := range g.Hidden {
		for j, name := range p.Names {
			p.Hidden[k][j] = loadings[places[name]]
		}
	}
	p.Edges = append([]sdk.Edge{}, g.Edges...)
	for k, e := range p.Edges {
		p.Edges[k].Undirected = !graph.Arrow(e)
	}
	if len(positions) > 0 {
		p.Positions, p.Unplaced = positions.Layout(g.Names), positions.Lacks(g.Names)
	}
	slices.SortStableFunc(p.Edges, func(a, b sdk.Edge) int { return cmp.Compare(b.Strength, a.Strength) })
	if len(p.Names) > mostNamed {
		p.Blocks = blocksOf(p.Graph)
	}
	return p
}

// community is a block in the making. Its links hold the strength of its edges to each other community.
type community struct {
	members []int
	degree  float64
	links   map[int]float64
}

// blocksOf finds communities of a size that can be named, and packs those that stay small together.
func blocksOf(g graph.Graph) []block {
	largest := max(mostNamed, int(1.5*math.Sqrt(float64(len(g.Names)))))
	communities := singletons(g)
	degrees := make([]float64, len(g.Names))
	for j, c := range communities {
		degrees[j] = c.degree
	}
	mergeCommunities(communities, largest)
	slices.SortStableFunc(communities, func(a, b community) int { return len(b.members) - len(a.members) })

	var blocks []block
	add := func(members []int, prefix string) {
		slices.Sort(members)
		b := block{}
		for _, j := range members {
			b.Members = append(b.Members, g.Names[j])
		}
		slices.SortStableFunc(members, func(i, j int) int { return cmp.Compare(degrees[j], degrees[i]) })
		var hubs []string
		for _, j := range members[:min(len(members), 2)] {
			hubs = append(hubs, g.Names[j])
		}
		b.Name = prefix + strings.Join(hubs, ", ")
		if rest := len(members) - len(hubs); rest > 0 {
			b.Name += fmt.Sprintf(" +%d", rest)
		}
		blocks = append(blocks, b)
	}
	var loose []int
	for _, c := range communities {
		if len(c.members) > largest/8 {
			add(c.members, "")
		} else {
			loose = append(loose, c.members...)
		}
	}
	for members := range slices.Chunk(loose, largest) {
		add(members, "others: ")
	}
	return blocks
}

func singletons(g graph.Graph) []community {
	index := map[string]int{}
	communities := make([]community, len(g.Names))
	for j, name := range g.Names {
		index[name] = j
		communities[j] = community{members: []int{j}, links: map[int]float64{}}
	}
	for _, e := range g.Edges {
		if e.From == e.To {
			continue
		}
		ends := [2]int{index[e.From], index[e.To]}
		for k, j := range ends {
			communities[j].degree += max(e.Strength, 0)
			communities[j].links[ends[1-k]] += max(e.Strength, 0)
		}
	}
	return communities
}

// mergeCommunities joins the pair that adds most to the modularity, w_ab − d_a·d_b / Σd, for as long as one adds any
// and stays within the size. A community that was absorbed is left empty.
func mergeCommunities(communities []community, largest int) {
	total := 0.0
	for _, c := range communities {
		total += c.degree
	}
	for {
		a, b, best := -1, -1, 0.0
		for i, c := range communities {
			for j, weight := range c.links {
				gain := weight - c.degree*communities[j].degree/total
				better := gain > best || gain == best && i == a && j < b // the order of a map must not matter
				if better && len(c.members)+len(communities[j].members) <= largest {
					a, b, best = i, j, gain
				}
			}
		}
		if a < 0 {
			return
		}
		kept, absorbed := &communities[a], communities[b]
		kept.members = append(kept.members, absorbed.members...)
		kept.degree += absorbed.degree
		for j := range absorbed.links {
			delete(communities[j].links, b)
			if j != a {
				kept.links[j] += absorbed.links[j]
				communities[j].links[a] = kept.links[j]
			}
		}
		communities[b] = community{}
	}
}
