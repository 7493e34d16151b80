---- MODULE SequencesExtTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Sequences, SequencesExt, Functions, Integers, WellFoundedInduction
CONSTANTS FrontInductiveDefConclusion(_, _, _, _), FrontInductiveDefHypothesis(_, _, _, _),
    StrictPrefixesDetermineDef(_, _), StrictSuffixesDetermineDef(_, _), TailInductiveDefConclusion(_, _, _, _),
    TailInductiveDefHypothesis(_, _, _, _)

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS ConsEmpty, FrontOfEmpty, ReverseEmpty, ReverseSingleton
====
