package console

import (
	"fmt"
	"slices"
	"time"

	"github.com/convene/convene/bot"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/collab/chain"
)

type chainView struct {
	*bot.ChainRun
	Graph graph
}

func viewChain(run bot.RunDetail) *chainView {
	nodes := make([]node, len(run.Chain.Steps))
	for i, step := range run.Chain.Steps {
		n := node{ChainStep: step, Index: i, Shown: string(step.State), Took: time.Duration(step.Seconds * float64(time.Second))}
		switch underWay := step.State == chain.Running || step.State == chain.Held; {
		case underWay && run.Over():
			n.Shown = string(collab.Stopped)
		case step.State == chain.Running:
			n.Took += time.Since(step.Since).Truncate(time.Second)
		case step.State == chain.Waiting:
			n.Shown = board.Pending // on a page, "waiting" is for a person
		}
		nodes[i] = n
	}
	return &chainView{ChainRun: run.Chain, Graph: layOut(nodes)}
}

// The graph's measures, in pixels.
const (
	nodeWidth, nodeHeight = 188, 54
	columnGap, rowGap     = 44, 22
	graphMargin           = 28 // leaves room for edges that go around a node
)

// graph is a workflow drawn from left to right.
type graph struct {
	Width, Height int
	Nodes         []node
	Edges         []edge
}

type node struct {
	bot.ChainStep
	Index        int
	Shown        string // its state, as a badge names it
	Took         time.Duration
	X, Y, column int
}

type edge struct {
	Path            string
	Travelled, Loop bool
}

// layOut puts each step one column after the last that it needs, and centres the columns.
func layOut(nodes []node) graph {
	byID := map[string]*node{}
	for i := range nodes {
		byID[nodes[i].ID] = &nodes[i]
	}
	for range nodes { // enough passes for the longest path
		for _, n := range byID {
			for _, need := range n.Needs {
				n.column = max(n.column, byID[need].column+1)
			}
		}
	}
	rows, heights := make([]int, len(nodes)), make([]int, len(nodes))
	for i, n := range nodes {
		rows[i] = heights[n.column]
		heights[n.column]++
	}
	tallest := slices.Max(heights)
	g := graph{Nodes: nodes, Height: 2*graphMargin + tallest*(nodeHeight+rowGap) - rowGap}
	for i := range nodes {
		n := &nodes[i]
		n.X = 2 + n.column*(nodeWidth+columnGap)
		n.Y = graphMargin + (2*rows[i]+tallest-heights[n.column])*(nodeHeight+rowGap)/2
		g.Width = max(g.Width, n.X+nodeWidth+2)
	}
	for _, n := range nodes {
		for _, need := range n.Needs {
			g.Edges = append(g.Edges, forward(*byID[need], n))
		}
		if back, loops := byID[n.LoopsTo]; loops {
			g.Edges = append(g.Edges, backward(n, *back))
		}
	}
	return g
}

// forward passes over the top of any columns that it skips.
func forward(from, to node) edge {
	curve := func(x1, y1, x2, y2 int) string {
		return fmt.Sprintf("C%d %d %d %d %d %d", (x1+x2)/2, y1, (x1+x2)/2, y2, x2, y2)
	}
	x, y := from.X+nodeWidth, from.Y+nodeHeight/2
	path := fmt.Sprintf("M%d %d", x, y)
	if to.column > from.column+1 {
		path += curve(x, y, x+columnGap, graphMargin/2)
		x, y = to.X-columnGap, graphMargin/2
		path += fmt.Sprintf("H%d", x)
	}
	path += curve(x, y, to.X-7, to.Y+nodeHeight/2) + "h5m-5 -4l5 4l-5 4"
	return edge{Path: path, Travelled: from.State == chain.Done && to.State != chain.Waiting && to.State != chain.Bypassed}
}

func backward(from, to node) edge {
	x1, x2, below := from.X+2*nodeWidth/3, to.X+nodeWidth/3, max(from.Y, to.Y)+nodeHeight+rowGap*2/3
	return edge{Loop: true, Path: fmt.Sprintf("M%d %dV%dH%dV%dm-4 5l4 -5l4 5", x1, from.Y+nodeHeight, below, x2, to.Y+nodeHeight+2)}
}
