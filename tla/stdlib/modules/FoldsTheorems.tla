---- MODULE FoldsTheorems ----
\* The theorems are used only in proofs, which are not checked.
EXTENDS Folds, FiniteSets
====
