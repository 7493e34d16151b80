package bmc

import (
	"context"
	"errors"
)

// Limit is the reason why a search was stopped.
type Limit string

// The limits.
const (
	TimeLimit   Limit = "timeout"
	MemoryLimit Limit = "memory"
	Interrupt   Limit = "interrupt"
)

// Diagnosis describes the size of a search that was stopped. Each list is empty if no engine measured it.
type Diagnosis struct {
	Limit Limit
	// VariableValues counts the distinct values of each variable in a sample of SampledStates visited states.
	SampledStates  int
	VariableValues []Count
	// VariableBits and ActionGates are as in Stats.
	VariableBits, ActionGates []Count
}

// diagnose sets r.Diagnosis if the search ended at a limit.
func (r *Result) diagnose(ctx context.Context) {
	var d Diagnosis
	switch {
	case r.Model == nil:
		return
	case errors.Is(r.Err, ErrTimeout):
		d.Limit = TimeLimit
	case errors.Is(r.Err, ErrMemory), errors.Is(r.Err, ErrDiskFull): // the disk is used only once the memory is full
		d.Limit = MemoryLimit
	case ctx.Err() != nil:
		d.Limit = Interrupt
	default:
		return
	}
	if r.encodingStats != nil {
		d.VariableBits, d.ActionGates = r.encodingStats.VariableBits, r.encodingStats.ActionGates
	}
	if r.recorder != nil {
		var valueCounts []int
		d.SampledStates, valueCounts = r.recorder.CountSampledValues()
		for i, count := range valueCounts {
			d.VariableValues = append(d.VariableValues, Count{r.Model.Vars[i].Name, count})
		}
	}
	r.Diagnosis = &d
}
