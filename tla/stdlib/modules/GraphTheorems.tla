---- MODULE GraphTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Graphs, Sequences
====
