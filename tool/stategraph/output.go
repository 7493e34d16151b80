package stategraph

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"bmc/report"
	"bmc/report/itf"
)

// The maximum lengths of a value in a rendered node and in a table cell.
const (
	maxLabelLength = 400
	maxCellLength  = 33
)

// formatTitle returns the view, and the depth for which the graph is complete.
func (g *Graph) formatTitle() string {
	k, _ := g.Bound.Steps()
	if g.Proved {
		return report.FormatSnippet(g.View.Span) + ", at any depth"
	}
	return report.FormatSnippet(g.View.Span) + ", within " + report.FormatCount(k, "step")
}

func (g *Graph) formatNodeLabel(node int) string {
	return report.Truncate(report.EscapeControlCharacters(report.FormatValue(g.Model.Store, g.Nodes[node].Value, report.MaxValueLength)), maxLabelLength)
}

// RenderMermaid returns the graph as a Mermaid flowchart, or an error if Mermaid would refuse it.
func (g *Graph) RenderMermaid() ([]byte, error) {
	edgeCount := len(g.Edges)
	text := fmt.Appendf(nil, "flowchart LR\n    start([\"%s\"])\n", report.EscapeMermaid(g.formatTitle()))
	for i, node := range g.Nodes {
		text = fmt.Appendf(text, "    n%d(\"%s\")\n", i, report.EscapeMermaid(g.formatNodeLabel(i)))
		if node.Initial {
			edgeCount++
			text = fmt.Appendf(text, "    start -.-> n%d\n", i)
		}
	}
	for _, edge := range g.Edges {
		names := make([]string, len(edge.Actions))
		for i, name := range edge.Actions {
			names[i] = report.EscapeMermaid(name)
		}
		text = fmt.Appendf(text, "    n%d -->|\"%s\"| n%d\n", edge.From, strings.Join(names, "<br>"), edge.To)
	}
	if edgeCount > report.MaxMermaidEdges || len(text) > report.MaxMermaidLength {
		return nil, fmt.Errorf("the chart has %d edges and %d characters, and Mermaid draws at most %d and %d: use --as dot or --as svg, or a coarser --view",
			edgeCount, len(text), report.MaxMermaidEdges, report.MaxMermaidLength)
	}
	return text, nil
}

// RenderDOT returns the graph in the DOT language of Graphviz.
func (g *Graph) RenderDOT() []byte {
	text := fmt.Appendf(nil, `digraph chart {
    graph [label=%s, labelloc=t, rankdir=LR, fontname=Helvetica, nodesep=0.4]
    node [shape=box, style="rounded,filled", fillcolor="#eef2ff", color="#4f46e5", fontname=Helvetica]
    edge [color="#64748b", fontname=Helvetica, fontsize=11]
    start [shape=point, width=0.15, fillcolor="#4f46e5"]
`, report.QuoteDOT(g.formatTitle()))
	for i, node := range g.Nodes {
		text = fmt.Appendf(text, "    n%d [label=%s]\n", i, report.QuoteDOT(g.formatNodeLabel(i)))
		if node.Initial {
			text = fmt.Appendf(text, "    start -> n%d\n", i)
		}
	}
	for _, edge := range g.Edges {
		text = fmt.Appendf(text, "    n%d -> n%d [label=%s]\n", edge.From, edge.To, report.QuoteDOT(strings.Join(edge.Actions, "\n")))
	}
	return append(text, "}\n"...)
}

// FindGraphviz returns the path of the program that RenderSVG runs.
func FindGraphviz() (string, error) {
	path, err := exec.LookPath("dot")
	if err != nil {
		return "", errors.New("SVG needs Graphviz, and its `dot` is not on PATH: install it, or write Mermaid or DOT")
	}
	return path, nil
}

// RenderSVG renders the graph with Graphviz.
func (g *Graph) RenderSVG(ctx context.Context) ([]byte, error) {
	path, err := FindGraphviz()
	if err != nil {
		return nil, err
	}
	var stderr strings.Builder
	dot := exec.CommandContext(ctx, path, "-Tsvg")
	dot.Stdin, dot.Stderr = bytes.NewReader(g.RenderDOT()), &stderr
	svg, err := dot.Output()
	if err != nil {
		return nil, fmt.Errorf("dot failed: %w: %s", err, strings.TrimSpace(stderr.String()))
	}
	return svg, nil
}

// PrintText prints a complete graph as a table of its edges.
func (g *Graph) PrintText(p *report.Printer) {
	rows := make([][]string, len(g.Edges))
	for i, edge := range g.Edges {
		rows[i] = []string{
			report.Truncate(g.formatNodeLabel(edge.From), maxCellLength), report.Truncate(g.formatNodeLabel(edge.To), maxCellLength), strings.Join(edge.Actions, ", "),
		}
	}
	if len(rows) > 0 {
		p.Table([]string{"From", "To", "Actions"}, rows)
	}
	g.PrintSummary(p)
}

// PrintSummary prints the title and the size of the graph.
func (g *Graph) PrintSummary(p *report.Printer) {
	p.Linef("%s %s: %s and %s, and no others (%s)", p.StyleSuccess("chart:"), g.formatTitle(),
		report.FormatCount(len(g.Nodes), "value"), report.FormatCount(len(g.Edges), "edge"), report.FormatDuration(g.Elapsed))
}

// GraphJSON is the JSON form of a complete Graph.
type GraphJSON struct {
	report.ResultJSON
	View  string     `json:"view"`
	Nodes []NodeJSON `json:"nodes"`
	Edges []EdgeJSON `json:"edges"`
}

// NodeJSON is a value of the view, in ITF's encoding and as TLA+.
type NodeJSON struct {
	Value   itf.Value `json:"value"`
	Text    string    `json:"text"`
	Initial bool      `json:"initial"`
}

// EdgeJSON is an edge between two indices of Nodes.
type EdgeJSON struct {
	From    int      `json:"from"`
	To      int      `json:"to"`
	Actions []string `json:"actions"`
}

// ToJSON converts a complete graph.
func (g *Graph) ToJSON() GraphJSON {
	doc := GraphJSON{ResultJSON: report.NewResultJSON(&g.Result), View: g.View.Span.Text(), Edges: []EdgeJSON{}}
	doc.Claims = report.Claims{} // those of the completeness check do not apply to the spec
	for _, node := range g.Nodes {
		text := report.FormatValue(g.Model.Store, node.Value, report.MaxFullValueLength)
		doc.Nodes = append(doc.Nodes, NodeJSON{itf.Value{Store: g.Model.Store, Value: node.Value}, text, node.Initial})
	}
	for _, edge := range g.Edges {
		doc.Edges = append(doc.Edges, EdgeJSON(edge))
	}
	return doc
}
