---- MODULE FiniteSetsExtTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS FiniteSetsExt, FiniteSets, Integers

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS SumSetEmpty, ProductSetEmpty
====
