---- MODULE FiniteSetTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS FiniteSets, Integers, Functions, WellFoundedInduction

FiniteSubsetsOf(set) == {part \in SUBSET set : IsFiniteSet(part)}
StrictSubsetOrdering(set) == OpToRel(LAMBDA part, whole : part # whole /\ part \subseteq whole, SUBSET set)

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS FS_EmptySet, FS_Singleton
====
