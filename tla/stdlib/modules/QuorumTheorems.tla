---- MODULE QuorumTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Quorum, Integers, FiniteSets
====
