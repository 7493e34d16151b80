---- MODULE Randomization ----
CONSTANTS RandomSubset(_, _), RandomSetOfSubsets(_, _, _)

TestRandomSetOfSubsets(count, meanSize, set) == [trial \in 1..5 |-> Cardinality(RandomSetOfSubsets(count, meanSize, set))]
====
