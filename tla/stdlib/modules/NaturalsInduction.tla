---- MODULE NaturalsInduction ----
\* The theorems are used only in proofs, which are not checked. These operators appear in their statements.
EXTENDS Integers

NatInductiveDefHypothesis(f, base, Step(_, _)) == f = CHOOSE g : g = [n \in Nat |-> IF n = 0 THEN base ELSE Step(g[n - 1], n)]
NatInductiveDefConclusion(f, base, Step(_, _)) == f = [n \in Nat |-> IF n = 0 THEN base ELSE Step(f[n - 1], n)]
FiniteNatInductiveDefHypothesis(f, base, Step(_, _), low, high) ==
    f = CHOOSE g : g = [n \in low..high |-> IF n = low THEN base ELSE Step(g[n - 1], n)]
FiniteNatInductiveDefConclusion(f, base, Step(_, _), low, high) ==
    f = [n \in low..high |-> IF n = low THEN base ELSE Step(f[n - 1], n)]
====
