---- MODULE Blink ----
(* --fair algorithm Blink {
  variable on = FALSE;
  { loop: while (TRUE) { on := ~on } }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "7c28162a" /\ chksum(tla) = "f4ee6169")
VARIABLE on

vars == << on >>

Init == (* Global variables *)
        /\ on = FALSE

Next == on' = ~on

Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)

\* END TRANSLATION 
====
