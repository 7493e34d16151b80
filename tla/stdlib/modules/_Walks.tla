---- MODULE _Walks ----
\* Definitions shared by the graph modules. Linked(a, b) means that there is an edge from a to b.
EXTENDS Sequences \* so that a config can override Seq with a finite set

Walks(nodes, Linked(_, _)) == {walk \in Seq(nodes) : Len(walk) > 0 /\ \A i \in 2..Len(walk) : Linked(walk[i - 1], walk[i])}

SimpleWalks(nodes, Linked(_, _)) ==
    LET Longer(walk) == {Append(walk, n) : n \in {m \in nodes \ {walk[i] : i \in DOMAIN walk} : Linked(walk[Len(walk)], m)}}
        Grow(length, walks) == walks \cup UNION {Longer(walk) : walk \in {w \in walks : Len(w) = length}}
    IN  FoldSet(Grow, {<<n>> : n \in nodes}, 1..(Cardinality(nodes) - 1))

\* The nodes that can be reached from those in start, in any number of steps.
Reach(start, nodes, Linked(_, _)) ==
    FoldSet(LAMBDA round, seen : {n \in nodes : n \in seen \/ \E m \in seen : Linked(m, n)}, start \cap nodes, nodes)
====
