---- MODULE Relation ----
\* A relation on a set is a Boolean function of pairs or, for the operators whose names end in Under, an operator.
EXTENDS Naturals, FiniteSets

IsReflexiveUnder(Rel(_, _), set) == \A a \in set : Rel(a, a)
IsIrreflexiveUnder(Rel(_, _), set) == ~\E a \in set : Rel(a, a)
IsSymmetricUnder(Rel(_, _), set) == \A a, b \in set : Rel(a, b) => Rel(b, a)
IsAntiSymmetricUnder(Rel(_, _), set) == ~\E a, b \in set : a # b /\ Rel(a, b) /\ Rel(b, a)
IsAsymmetricUnder(Rel(_, _), set) == \A a, b \in set : Rel(a, b) => ~Rel(b, a)
IsTransitiveUnder(Rel(_, _), set) == \A a, b \in set : Rel(a, b) => \A c \in set : Rel(b, c) => Rel(a, c)
LOCAL Compares(Rel(_, _), set) == \A a, b \in set : a = b \/ Rel(a, b) \/ Rel(b, a)

IsStrictlyPartiallyOrderedUnder(Rel(_, _), set) == IsIrreflexiveUnder(Rel, set) /\ IsTransitiveUnder(Rel, set)
IsPartiallyOrderedUnder(Rel(_, _), set) ==
    IsReflexiveUnder(Rel, set) /\ IsAntiSymmetricUnder(Rel, set) /\ IsTransitiveUnder(Rel, set)
IsStrictlyTotallyOrderedUnder(Rel(_, _), set) == IsStrictlyPartiallyOrderedUnder(Rel, set) /\ Compares(Rel, set)
IsTotallyOrderedUnder(Rel(_, _), set) == IsPartiallyOrderedUnder(Rel, set) /\ Compares(Rel, set)

IsReflexive(rel, set) == IsReflexiveUnder(LAMBDA a, b : rel[a, b], set)
IsIrreflexive(rel, set) == IsIrreflexiveUnder(LAMBDA a, b : rel[a, b], set)
IsSymmetric(rel, set) == IsSymmetricUnder(LAMBDA a, b : rel[a, b], set)
IsAntiSymmetric(rel, set) == IsAntiSymmetricUnder(LAMBDA a, b : rel[a, b], set)
IsAsymmetric(rel, set) == IsAsymmetricUnder(LAMBDA a, b : rel[a, b], set)
IsTransitive(rel, set) == IsTransitiveUnder(LAMBDA a, b : rel[a, b], set)
IsStrictlyPartiallyOrdered(rel, set) == IsStrictlyPartiallyOrderedUnder(LAMBDA a, b : rel[a, b], set)
IsPartiallyOrdered(rel, set) == IsPartiallyOrderedUnder(LAMBDA a, b : rel[a, b], set)
IsStrictlyTotallyOrdered(rel, set) == IsStrictlyTotallyOrderedUnder(LAMBDA a, b : rel[a, b], set)
IsTotallyOrdered(rel, set) == IsTotallyOrderedUnder(LAMBDA a, b : rel[a, b], set)

\* Warshall's algorithm.
TransitiveClosure(rel, set) ==
    FoldSet(LAMBDA via, known : [a, b \in set |-> known[a, b] \/ (known[a, via] /\ known[via, b])], [a, b \in set |-> rel[a, b]], set)
ReflexiveTransitiveClosure(rel, set) == TransitiveClosure([a, b \in set |-> a = b \/ rel[a, b]], set)
IsConnected(rel, set) == LET closure == ReflexiveTransitiveClosure(rel, set) IN \A a, b \in set : closure[a, b]
====
