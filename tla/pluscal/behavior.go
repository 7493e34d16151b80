package pluscal

import (
	"strings"

	"bmc/tla/source"
)

func (g *generator) formatAllDone() string {
	return selectIf(g.algorithm.isMultiprocess(), `\A self \in ProcSet : pc[self] = "Done"`, `pc = "Done"`)
}

// writeNext writes Terminating and Next. mainLabels lists the actions of the body of a uniprocess algorithm.
func (g *generator) writeNext(mainLabels []string) {
	a := g.algorithm
	if !g.hasPC && !a.isMultiprocess() {
		return // the only action is named Next
	}
	terminating := selectIf(a.canTerminate() && !a.options.NoDoneDisjunct, "("+g.formatAllDone()+`) /\ UNCHANGED vars`, "")
	if terminating != "" && !a.options.inlinesTerminating {
		g.write(`\* Termination is not a deadlock.`)
		g.startLine(0)
		g.writeDefinition("Terminating", "", a.span, func() { g.write(terminating) })
		terminating = "Terminating"
	}
	var procedures, singleProcesses []string
	for _, procedure := range a.procedures {
		procedures = append(procedures, procedure.name+g.formatParams(procedure))
	}
	for _, process := range a.processes {
		if process.id != nil && !process.id.isSet {
			singleProcesses = append(singleProcesses, process.name)
		}
	}
	g.writeDefinition("Next", "", a.span, func() {
		startDisjunct := g.newList(`\/`)
		writeDisjuncts := func(prefix string, actions []string) {
			if len(actions) > 0 {
				startDisjunct()
				g.write(prefix)
				g.writeWords(actions, ` \/ `)
			}
		}
		writeDisjuncts("", singleProcesses)
		writeDisjuncts(selectIf(a.isMultiprocess(), `\E self \in ProcSet : `, ""), procedures)
		writeDisjuncts("", mainLabels)
		for _, process := range a.processes {
			if g.takesSelf(process) {
				startDisjunct()
				g.writeLayout(`\E self \in % : `+process.name+"(self)", process.id.value)
			}
		}
		if terminating != "" {
			writeDisjuncts("", []string{terminating})
		}
	})
}

func (g *generator) writeSpec() {
	a := g.algorithm
	startConjunct := g.newList(`/\`)
	startConjunct()
	g.write(`Init /\ [][Next]_vars`)
	option := a.options.getFairness()
	if a.isFair && !a.isMultiprocess() {
		option = "wf"
	}
	if option == "nof" {
		return
	}
	if a.isFair || option == "wfNext" || option != "" && !a.isMultiprocess() {
		startConjunct()
		g.write("WF_vars(Next)")
	}
	for _, process := range a.processes {
		if process.id != nil && process.fairness != unfair {
			startConjunct()
			g.writeMapped(source.Synthetic, process.span, func() { g.writeProcessFairness(process) })
		}
	}
}

// writeProcessFairness writes the fairness conditions of process and of the procedures that it calls.
func (g *generator) writeProcessFairness(process *routine) {
	self := process.formatSelf()
	conditions := listFairnessConditions(process, process.fairness, self, g.formatParams(process))
	for _, name := range process.callees {
		conditions = append(conditions, listFairnessConditions(findRoutine(g.algorithm.procedures, name), process.fairness, self, "("+self+")")...)
	}
	if process.id.isSet {
		g.writeLayout(`\A self \in % : `, process.id.value)
	}
	g.writeWords(conditions, ` /\ `)
}

// listFairnessConditions returns the fairness conditions of r for the process self. The actions of r take arguments.
func listFairnessConditions(r *routine, kind fairness, self, arguments string) []string {
	action := r.name + arguments
	if excluded := `"` + strings.Join(r.minusLabels, `", "`) + `"`; len(r.minusLabels) > 0 {
		action = "pc[" + self + "]" + selectIf(len(r.minusLabels) == 1, " # "+excluded, ` \notin {`+excluded+"}") + ` /\ ` + action
	}
	if kind == strong {
		return []string{"SF_vars(" + action + ")"}
	}
	conditions := []string{"WF_vars(" + action + ")"}
	for _, label := range r.plusLabels {
		conditions = append(conditions, "SF_vars("+label+arguments+")")
	}
	return conditions
}
