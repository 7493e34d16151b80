---- MODULE VectorClocks ----
EXTENDS Naturals, Sequences, Functions

\* A clock that is below another at every node has a smaller sum, so the order of the sums is a causal one.
CausalOrder(log, Clock(_), Node(_), Nodes(_)) ==
    LET Sum(clock) == FoldSet(LAMBDA node, sum : sum + clock[node], 0, Nodes(clock))
        Collect(pair, sorted) == Append(sorted, log[pair[2]])
    IN  FoldSet(Collect, <<>>, {<<Sum(Clock(log[i])), i>> : i \in DOMAIN log})

\* The clock of each entry exceeds that of every earlier entry at some node. A node that a clock does not have counts as 0.
IsCausalOrder(log, Clock(_)) ==
    LET At(i, node) == IF node \in DOMAIN Clock(log[i]) THEN Clock(log[i])[node] ELSE 0
    IN  \A later \in 2..Len(log) : \A earlier \in 1..(later - 1) :
            \E node \in DOMAIN Clock(log[later]) : At(later, node) > At(earlier, node)
====
