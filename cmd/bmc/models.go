package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"bmc/models"
	"bmc/report"
)

type modelJSON struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

type modelsJSON struct {
	Models []modelJSON `json:"models"`
}

type writtenJSON struct {
	Spec   string `json:"spec"`
	Config string `json:"config"`
}

func (a *app) newModelsCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:       "models [MODEL]",
		Short:     "List the built-in models, or write one out to edit",
		Example:   formatExamples("bmc models", "bmc models fencing --output specs"),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: listModelNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listModels()
			}
			return a.writeModel(args[0], dir)
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", ".", "write the model's files into `DIR`")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	return cmd
}

func listModelNames() (names []cobra.Completion) {
	for _, model := range models.All() {
		names = append(names, cobra.CompletionWithDesc(model.Name, model.Summary))
	}
	return names
}

func (a *app) listModels() error {
	var doc modelsJSON
	var rows [][]string
	for _, model := range models.All() {
		doc.Models = append(doc.Models, modelJSON{model.Name, model.Summary})
		rows = append(rows, []string{model.Name, model.Summary})
	}
	return writeOutput(a, func() modelsJSON { return doc }, func(p *report.Printer) { p.Table([]string{"Model", "What it shows"}, rows) })
}

func (a *app) writeModel(name, dir string) error {
	model, ok := models.Find(name)
	if !ok {
		return fmt.Errorf("there is no built-in model %q: `bmc models` lists them", name)
	}
	paths, err := report.CopyFiles(dir, models.FS, model.Spec, model.Config)
	if err != nil {
		return err
	}
	return writeOutput(a, func() writtenJSON { return writtenJSON{paths[0], paths[1]} }, func(p *report.Printer) {
		p.Linef("Wrote %s and %s. To check them:\n  bmc %[1]s -c %[2]s", paths[0], paths[1])
	})
}
