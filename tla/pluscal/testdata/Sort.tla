---- MODULE Sort ----
EXTENDS Naturals
(* PlusCal options (termination)
--algorithm Sort
  variables x \in 1..3, y \in 1..3;
begin
  if x > y then x := y || y := x
  elsif x = y then skip
  end if;
  while x > 0 do
    x := x - 1;
    y := y + x;
    x := x \div 2
  end while
end algorithm *)
\* BEGIN TRANSLATION (chksum(pcal) = "e33e287a" /\ chksum(tla) = "e33c0d75")
VARIABLES pc, x, y

vars == << pc, x, y >>

Init == (* Global variables *)
        /\ x \in 1..3
        /\ y \in 1..3
        /\ pc = "Lbl_1"

Lbl_1 == /\ pc = "Lbl_1"
         /\ IF x > y
               THEN /\ /\ x' = y
                       /\ y' = x
               ELSE /\ IF x = y
                          THEN /\ TRUE
                          ELSE /\ TRUE
                    /\ UNCHANGED << x, y >>
         /\ pc' = "Lbl_2"

Lbl_2 == /\ pc = "Lbl_2"
         /\ IF x > 0
               THEN /\ x' = x - 1
                    /\ y' = y + x'
                    /\ pc' = "Lbl_3"
               ELSE /\ pc' = "Done"
                    /\ UNCHANGED << x, y >>

Lbl_3 == /\ pc = "Lbl_3"
         /\ x' = (x \div 2)
         /\ pc' = "Lbl_2"
         /\ y' = y

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == pc = "Done" /\ UNCHANGED vars

Next == Lbl_1 \/ Lbl_2 \/ Lbl_3
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)

Termination == <>(pc = "Done")

\* END TRANSLATION 
====
