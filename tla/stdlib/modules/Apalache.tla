---- MODULE Apalache ----
\* Apalache's operators, with the meaning that they have under TLC. Its hints to the solver change nothing.

target := new == target = new
Skolem(formula) == formula
Expand(set) == set
ConstCardinality(comparison) == comparison

\* These stand for any of several values. TLC takes one of them, which would leave the others unchecked.
CONSTANTS Gen(_), Guess(_)

SetAsFun(pairs) == [key \in {pair[1] : pair \in pairs} |-> (CHOOSE pair \in pairs : pair[1] = key)[2]]
MkSeq(length, Item(_)) == [i \in 1..length |-> Item(i)]
FunAsSeq(f, length, capacity) == SubSeq([i \in 1..capacity |-> f[i]], 1, length)

ApaFoldSet(Combine(_, _), base, set) == FoldSet(LAMBDA x, result : Combine(result, x), base, set)
ApaFoldSeqLeft(Combine(_, _), base, seq) == FoldLeft(Combine, base, seq)
Repeat(Step(_, _), times, start) == ApaFoldSet(Step, start, 1..times)
====
