---- MODULE BagsTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Bags, Integers, FiniteSets, Sequences, TLAPS, FiniteSetTheorems, SequenceTheorems
====
