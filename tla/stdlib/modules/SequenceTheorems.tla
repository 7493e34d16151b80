---- MODULE SequenceTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Sequences, Integers, WellFoundedInduction, Functions

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS SeqDef, ConcatSimplifications, EmptySingletonIsInjective
====
