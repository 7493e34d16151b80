package compat

import (
	"context"
	"io"
	"strings"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
)

// Write writes the states of r.Graph as -dump does, or the whole graph in the DOT language.
func (d GraphDump) Write(ctx context.Context, w io.Writer, r *bmc.Result) error {
	p, model := report.NewPrinter(ctx, w), r.Model
	if d.IsDOT {
		p.Linef("digraph DiskGraph {\nnode [shape=box,style=rounded]")
	}
	for i, node := range r.Graph.Nodes {
		if err := p.StopCause(); err != nil {
			return err
		}
		state := strings.Join(formatState(model, replay.Step{State: model.Store.Values(node.State)}), "\n")
		switch {
		case !d.IsDOT:
			p.Linef("State %d:\n%s\n", i+1, state)
		case node.Depth == 0:
			p.Linef("%d [label=%s,style = filled]", i+1, report.QuoteDOT(state))
		default:
			p.Linef("%d [label=%s];", i+1, report.QuoteDOT(state))
		}
	}
	if !d.IsDOT {
		return p.Flush()
	}
	for _, edge := range r.Graph.Edges {
		var label string
		if d.HasActionLabels {
			label = report.EscapeControlCharacters(model.Actions[edge.Action].JoinedLabel(model.Store, ","))
		}
		p.Linef("%d -> %d [label=%s];", edge.From+1, edge.To+1, report.QuoteDOT(label))
	}
	p.Linef("}")
	return p.Flush()
}
