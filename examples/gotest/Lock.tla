---- MODULE Lock ----
CONSTANT Procs
VARIABLE holders
Init == holders = {}
Acquire(p) == holders = {} /\ holders' = {p}
Release(p) == p \in holders /\ holders' = holders \ {p}
Next == \E p \in Procs : Acquire(p) \/ Release(p)
Mutex == \A p, q \in holders : p = q
====
