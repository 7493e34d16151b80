---- MODULE Bank ----
EXTENDS Naturals, Sequences, TLC
(* --algorithm Bank {
  variables balance = [a \in 1..2 |-> 5], log = <<>>, spare;
  define { Total == balance[1] + balance[2] }
  macro Add(cell, amount) {
    await /\ amount > 0
          /\ \/ cell < 9 - amount
             \/ amount = 1;
    cell := cell + amount
  }
  procedure Record(entry)
    variable size = 0;
  {
    start: size := Len(log);
    store: if (size > 3) { return } else { log := Append(log, entry) };
    finish:+ if (entry = 0) { call Record(1); return };
    leave: return
  }
  fair process (Teller \in 1..2)
    variables amount \in 1..2, size = 0;
  {
    start:- while (Total < 12) {
      either { Add(balance[self], amount + 1) }
      or { with (a \in 1..2, b = 3 - a) { balance[a] := balance[b] || balance[b] := balance[a] } }
      or { audit: assert Total > 0; call Record(self); goto start };
      count: size := (size + 1) * 2; print size
    }
  }
  process (Auditor = 3)
    variable seen = FALSE;
  {
    look: if (~seen) { seen := TRUE; again: goto look }
  }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "3c94f2a" /\ chksum(tla) = "fbe09197")
\* Label start of procedure Record at line 15 col 12 changed to start_
\* Process variable size of process Teller at line 21 col 32 changed to size_
CONSTANT defaultInitValue
VARIABLES pc, balance, log, spare, stack

(* define statement *)
Total == balance[1] + balance[2]

VARIABLES entry, size, amount, size_, seen

vars == << pc, balance, log, spare, stack, entry, size, amount, size_, seen
        >>

ProcSet == (1..2) \cup {3}

Init == (* Global variables *)
        /\ balance = [a \in 1..2 |-> 5]
        /\ log = <<>>
        /\ spare = defaultInitValue
        (* Procedure Record *)
        /\ entry = [ self \in ProcSet |-> defaultInitValue]
        /\ size = [ self \in ProcSet |-> 0]
        (* Process Teller *)
        /\ amount \in [1..2 -> 1..2]
        /\ size_ = [self \in 1..2 |-> 0]
        (* Process Auditor *)
        /\ seen = FALSE
        /\ stack = [self \in ProcSet |-> << >>]
        /\ pc = [self \in ProcSet |-> CASE self \in 1..2 -> "start"
                                        [] self = 3 -> "look"]

start_(self) == /\ pc[self] = "start_"
                /\ size' = [size EXCEPT ![self] = Len(log)]
                /\ pc' = [pc EXCEPT ![self] = "store"]
                /\ UNCHANGED << balance, log, spare, stack, entry, amount, 
                                size_, seen >>

store(self) == /\ pc[self] = "store"
               /\ IF size[self] > 3
                     THEN /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
                          /\ size' = [size EXCEPT ![self] = Head(stack[self]).size]
                          /\ entry' = [entry EXCEPT ![self] = Head(stack[self]).entry]
                          /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
                          /\ log' = log
                     ELSE /\ log' = Append(log, entry[self])
                          /\ pc' = [pc EXCEPT ![self] = "finish"]
                          /\ UNCHANGED << stack, entry, size >>
               /\ UNCHANGED << balance, spare, amount, size_, seen >>

finish(self) == /\ pc[self] = "finish"
                /\ IF entry[self] = 0
                      THEN /\ entry' = [entry EXCEPT ![self] = 1]
                           /\ size' = [size EXCEPT ![self] = 0]
                           /\ pc' = [pc EXCEPT ![self] = "start_"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "leave"]
                           /\ UNCHANGED << entry, size >>
                /\ UNCHANGED << balance, log, spare, stack, amount, size_, 
                                seen >>

leave(self) == /\ pc[self] = "leave"
               /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
               /\ size' = [size EXCEPT ![self] = Head(stack[self]).size]
               /\ entry' = [entry EXCEPT ![self] = Head(stack[self]).entry]
               /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
               /\ UNCHANGED << balance, log, spare, amount, size_, seen >>

Record(self) == start_(self) \/ store(self) \/ finish(self) \/ leave(self)

start(self) == /\ pc[self] = "start"
               /\ IF Total < 12
                     THEN /\ \/ /\ /\ (amount[self] + 1) > 0
                                   /\ \/ (balance[self]) < 9 - (amount[self] + 1)
                                      \/ (amount[self] + 1) = 1
                                /\ balance' = [balance EXCEPT ![self] = (balance[self]) + (amount[self] + 1)]
                                /\ pc' = [pc EXCEPT ![self] = "count"]
                             \/ /\ \E a \in 1..2:
                                     LET b == 3 - a IN
                                       balance' = [balance EXCEPT ![a] = balance[b],
                                                                  ![b] = balance[a]]
                                /\ pc' = [pc EXCEPT ![self] = "count"]
                             \/ /\ pc' = [pc EXCEPT ![self] = "audit"]
                                /\ UNCHANGED balance
                     ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                          /\ UNCHANGED balance
               /\ UNCHANGED << log, spare, stack, entry, size, amount, size_, 
                               seen >>

count(self) == /\ pc[self] = "count"
               /\ size_' = [size_ EXCEPT ![self] = (size_[self] + 1) * 2]
               /\ PrintT(size_'[self])
               /\ pc' = [pc EXCEPT ![self] = "start"]
               /\ UNCHANGED << balance, log, spare, stack, entry, size, amount, 
                               seen >>

audit(self) == /\ pc[self] = "audit"
               /\ Assert(Total > 0, 
                         "Failure of assertion at line 26, column 19.")
               /\ /\ entry' = [entry EXCEPT ![self] = self]
                  /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Record",
                                                           pc        |->  "start",
                                                           size      |->  size[self],
                                                           entry     |->  entry[self] ] >>
                                                       \o stack[self]]
               /\ size' = [size EXCEPT ![self] = 0]
               /\ pc' = [pc EXCEPT ![self] = "start_"]
               /\ UNCHANGED << balance, log, spare, amount, size_, seen >>

Teller(self) == start(self) \/ count(self) \/ audit(self)

look == /\ pc[3] = "look"
        /\ IF ~seen
              THEN /\ seen' = TRUE
                   /\ pc' = [pc EXCEPT ![3] = "again"]
              ELSE /\ pc' = [pc EXCEPT ![3] = "Done"]
                   /\ seen' = seen
        /\ UNCHANGED << balance, log, spare, stack, entry, size, amount, size_ >>

again == /\ pc[3] = "again"
         /\ pc' = [pc EXCEPT ![3] = "look"]
         /\ UNCHANGED << balance, log, spare, stack, entry, size, amount, 
                         size_, seen >>

Auditor == look \/ again

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == Auditor
           \/ (\E self \in ProcSet: Record(self))
           \/ (\E self \in 1..2: Teller(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in 1..2 : /\ WF_vars((pc[self] # "start") /\ Teller(self))
                              /\ WF_vars(Record(self))
                              /\ SF_vars(finish(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION 
====
