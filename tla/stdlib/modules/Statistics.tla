---- MODULE Statistics ----
EXTENDS Naturals
CONSTANT ChiSquare(_, _, _)
====
