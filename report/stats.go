package report

import (
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/bmc"
)

// StatsJSON is the JSON form of bmc.Stats.
type StatsJSON struct {
	Cleared         []DepthJSON `json:"cleared"`
	VariableBits    []bmc.Count `json:"variableBits,omitempty"`
	ActionGates     []bmc.Count `json:"actionGates,omitempty"`
	Encodings       int         `json:"encodings"`
	EncodingSeconds float64     `json:"encodingSeconds"`
}

// DepthJSON is the elapsed time at which a depth was completed.
type DepthJSON struct {
	Depth   int     `json:"depth"`
	Seconds float64 `json:"seconds"`
}

func newStatsJSON(s *bmc.Stats) *StatsJSON {
	if s == nil {
		return nil
	}
	doc := &StatsJSON{[]DepthJSON{}, s.VariableBits, s.ActionGates, s.Encodings, s.EncodingTime.Seconds()}
	for _, completion := range s.Cleared {
		doc.Cleared = append(doc.Cleared, DepthJSON{completion.Depth, completion.Elapsed.Seconds()})
	}
	return doc
}

func (p *Printer) printStats(r *bmc.Result) {
	s := r.Stats
	if len(s.VariableBits) == 0 {
		p.Linef("The answer used no encoding. --engine unroll shows the size of one.")
	} else {
		p.Table([]string{"Variable", "State bits"}, formatCountsDescending(s.VariableBits))
		p.Table([]string{"Action", "Gates"}, formatCountsDescending(s.ActionGates))
		p.Linef("%s, in %s", FormatCount(s.Encodings, "encoding"), FormatDuration(s.EncodingTime))
	}
	var rows [][]string
	var before time.Duration
	for _, completion := range s.Cleared {
		var states string
		if completion.Depth < len(r.Levels) {
			states = humanize.Comma(r.Levels[completion.Depth])
		}
		rows = append(rows, []string{strconv.Itoa(completion.Depth), FormatDuration(completion.Elapsed - before), FormatDuration(completion.Elapsed), states})
		before = completion.Elapsed
	}
	p.Table([]string{"Depth", "Time", "Total time", "New states"}, rows)
}

func formatCountsDescending(counts []bmc.Count) (rows [][]string) {
	for _, c := range sortCountsDescending(counts) {
		rows = append(rows, []string{c.Name, humanize.Comma(int64(c.Count))})
	}
	return rows
}
