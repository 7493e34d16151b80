---- MODULE FunctionTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Functions, Integers, FiniteSets

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS Fun_ExistsInj, Fun_ExistsSurj, Fun_ExistsBij
====
