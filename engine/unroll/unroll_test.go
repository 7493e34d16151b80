package unroll_test

import (
	"testing"

	"bmc/engine/enginetest"
	"bmc/engine/unroll"
	"bmc/solver"
)

func TestRandomSystems(t *testing.T) {
	enginetest.CheckRandomSystems(t, unroll.Run, solver.Backend{}, 600)
}

func TestRandomSystemsOnZ3(t *testing.T) {
	enginetest.CheckRandomSystems(t, unroll.Run, enginetest.RequireZ3(t), 12)
}

func TestDeep(t *testing.T) { enginetest.CheckDeepSystems(t, unroll.Run, solver.Backend{}) }

func TestIntegers(t *testing.T) { enginetest.CheckIntegerSystems(t, unroll.Run) }
