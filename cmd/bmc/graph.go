package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tool/stategraph"
)

func (a *app) newGraphCommand() *cobra.Command {
	var flags checkFlags
	var view string
	var maxNodes int
	out := outputFlags{formats: []fileFormat{{"mermaid", ".mmd"}, {"dot", ".dot"}, {"svg", ".svg"}}}
	cmd := &cobra.Command{
		Use:   "graph --view EXPR (SPEC.tla | MODEL)",
		Short: "Draw the state chart of an expression",
		Long: `Draw the values that an expression takes within k steps, and the actions that change it.
The chart is exact: every edge can happen, and no other can. SVG needs Graphviz.`,
		Example: formatExamples(
			"bmc graph -k 18 fencing --view row.holder",
			"bmc graph -k 18 fencing --view 'handle[1].copy' -o copy.svg"),
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, err := out.resolveFormat()
			if kind == "svg" {
				_, err = stategraph.FindGraphviz()
			}
			if maxNodes < 1 {
				err = errors.New("--max-nodes must be at least 1")
			}
			if err != nil {
				return err
			}
			a.paths.primary = out.file
			opts := a.buildOptions(&flags, args[0])
			return a.withExpr(cmd.Context(), opts, view, func(model *ir.Model, x *ir.Expr) error {
				c := stategraph.Build(cmd.Context(), model, x, maxNodes, opts)
				if c.Verdict != bmc.OK {
					return a.printFailureToStderr(&c.Result)
				}
				return a.printGraph(cmd.Context(), &c, kind, out.file)
			})
		},
	}
	flags.addQuery(cmd)
	out.addFlags(cmd)
	cmd.Flags().StringVar(&view, "view", "", "the state function `EXPR` whose values are the nodes")
	cmd.Flags().IntVar(&maxNodes, "max-nodes", stategraph.DefaultMaxNodes, "refuse a view that takes more than `N` values")
	cobra.CheckErr(cmd.MarkFlagRequired("view"))
	return cmd
}

func (a *app) printGraph(ctx context.Context, c *stategraph.Graph, kind, file string) (err error) {
	var rendered []byte
	switch kind {
	case "mermaid":
		rendered, err = c.RenderMermaid()
	case "dot":
		rendered = c.RenderDOT()
	case "svg":
		rendered, err = c.RenderSVG(ctx)
	}
	switch {
	case err != nil:
		return err
	case file == "" && a.format == "text":
		return a.writeToStdout(rendered, c.PrintSummary)
	case file != "":
		if err := a.guard.WriteFile(file, report.NewBytesWriter(rendered)); err != nil {
			return err
		}
	}
	return writeOutput(a, c.ToJSON, c.PrintText)
}
