---- MODULE Grid ----
\* (Max + 1)^5 states in 5 * Max + 1 levels. Each state has a value of its own.
EXTENDS Naturals
CONSTANT Max
VARIABLE counts
Init == counts = [i \in 1..5 |-> 0]
Next == \E i \in 1..5 : counts' = [counts EXCEPT ![i] = (@ + 1) % (Max + 1)]
TypeOK == \A i \in 1..5 : counts[i] <= Max
Avoids == counts # [i \in 1..5 |-> Max - 1]
====
