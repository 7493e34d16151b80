// Package host is a spec's access to the machine: its parameters, its seed, files and commands. Every write and every
// command passes through a Host, which denies them unless its Options allow them.
package host

import (
	"hash/fnv"
	"math/rand/v2"
	"os"
	"sync"
	"time"
)

// Options holds what a spec can learn about its run, and its permissions. The zero value is a search without any.
type Options struct {
	// Seed determines every random choice.
	Seed int64
	// Properties holds the values of TLCGet("-Dname") by name.
	Properties map[string]string
	// WriteDirectories lists the directories below which the spec may write files.
	WriteDirectories []string
	// AllowExec lets the spec run commands.
	AllowExec bool

	// NoDeadlock and Simulation are reported by TLCGet("config"). Simulation is nil in an exhaustive search.
	NoDeadlock bool
	Simulation *Simulation
}

// Simulation is the size of a simulation. RunCount is zero if there is no limit.
type Simulation struct{ MaxSteps, RunCount int64 }

// Host is shared by all evaluators of a model. It is safe for concurrent use.
type Host struct {
	Options
	StartTime time.Time

	mu sync.Mutex
	// fileContents makes every engine read the same content, even if another process changes a file.
	fileContents map[string][]byte
}

// New returns a Host with the given options.
func New(options Options) *Host {
	return &Host{Options: options, StartTime: time.Now(), fileContents: map[string][]byte{}}
}

// NewRandom returns a generator that depends only on the seed and on stream.
func (h *Host) NewRandom(stream string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(stream)) // a hash never fails to write
	return rand.New(h.NewRandomSource(hash.Sum64()))
}

// NewRandomSource returns a source that depends only on the seed and on stream. Consecutive streams are uncorrelated.
func (h *Host) NewRandomSource(stream uint64) *rand.PCG {
	mixer := rand.NewPCG(stream, uint64(h.Seed))
	return rand.NewPCG(mixer.Uint64(), mixer.Uint64())
}

// LookupProperty returns the value of a Java system property.
func (h *Host) LookupProperty(name string) (text string, isDefined bool) {
	if text, isDefined := h.Properties[name]; isDefined {
		return text, true
	}
	switch name {
	case "tlc2.tool.impl.Tool.cdot": // specs ask whether \cdot is available
		return "true", true
	case "file.separator":
		return string(os.PathSeparator), true
	case "path.separator":
		return string(os.PathListSeparator), true
	}
	return "", false
}
