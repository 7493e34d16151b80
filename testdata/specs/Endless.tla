---- MODULE Endless ----
\* Every step doubles the number of states, so an explicit search never ends.
EXTENDS Sequences
VARIABLE bits
Init == bits = <<>>
Next == \E b \in {0, 1} : bits' = Append(bits, b)
====
