---- MODULE Lock ----
\* Processes look at a lock and then take it. Unless Atomic, two of them can both see it free.
EXTENDS Naturals, FiniteSets
CONSTANTS N, Atomic
VARIABLES pc, held

Procs == 1..N
Init == pc = [p \in Procs |-> "idle"] /\ held = FALSE

Look(p) ==
    /\ pc[p] = "idle"
    /\ ~held
    /\ pc' = [pc EXCEPT ![p] = "ready"]
    /\ UNCHANGED held

Take(p) ==
    /\ pc[p] = "ready"
    /\ Atomic => ~held
    /\ pc' = [pc EXCEPT ![p] = "inside"]
    /\ held' = TRUE

Leave(p) ==
    /\ pc[p] = "inside"
    /\ pc' = [pc EXCEPT ![p] = "idle"]
    /\ held' = FALSE

Next == \E p \in Procs : Look(p) \/ Take(p) \/ Leave(p)

Inside == {p \in Procs : pc[p] = "inside"}
Mutex == Cardinality(Inside) <= 1
TypeOK == pc \in [Procs -> {"idle", "ready", "inside"}] /\ held \in BOOLEAN
Inductive == TypeOK /\ Cardinality(Inside) = IF held THEN 1 ELSE 0
====
