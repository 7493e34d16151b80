---- MODULE Quorum ----
\* The non-empty families of subsets that intersect pairwise and are closed under supersets.
QuorumSystem(members) ==
    {family \in (SUBSET (SUBSET members)) \ {{}} :
        \A quorum \in family : (\A other \in family : quorum \cap other # {}) /\ \A m \in members : quorum \cup {m} \in family}
====
