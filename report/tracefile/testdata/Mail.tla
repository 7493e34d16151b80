---- MODULE Mail ----
\* Every kind of value that a saved trace must carry.
EXTENDS Integers, Sequences, TLC
CONSTANTS Users, Step, Limit
VARIABLES n, box, sent, log, route
vars == <<n, box, sent, log, route>>

Init ==
    /\ n = 0 /\ sent = {} /\ log = <<>>
    /\ box = [u \in Users |-> [full |-> FALSE, text |-> "a \"quoted\"\nline"]]
    /\ route = (<<0, "x">> :> {} @@ <<1, "y">> :> {-1})

Send(u) ==
    /\ n < Limit
    /\ n' = n + Step
    /\ box' = [box EXCEPT ![u].full = TRUE]
    /\ sent' = sent \cup {<<u, n>>}
    /\ log' = Append(log, -n)
    /\ UNCHANGED route

Flip == n >= 2 /\ n' = 5 - n /\ UNCHANGED <<box, sent, log, route>>
Next == Flip \/ \E u \in Users : Send(u)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

Low == n < 3
Ends == <>(n = 9)
====
