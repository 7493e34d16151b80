---- MODULE WellFoundedInduction ----
\* The theorems are used only in proofs, which are not checked. These operators appear in their statements.
EXTENDS NaturalsInduction
CONSTANTS TransitiveClosureOn(_, _), LexProductOrdering(_, _, _)

OpToRel(Rel(_, _), set) == {<<a, b>> \in set \X set : Rel(a, b)}
SetLessThan(x, pairs, set) == {below \in set : <<below, x>> \in pairs}
IsTransitivelyClosedOn(pairs, set) == \A b \in set : \A a \in SetLessThan(b, pairs, set) : SetLessThan(a, pairs, set) \subseteq SetLessThan(b, pairs, set)
IsWellFoundedOn(pairs, set) == \A part \in (SUBSET set) \ {{}} : \E least \in part : SetLessThan(least, pairs, part) = {}
PreImage(Image(_), set, pairs) == OpToRel(LAMBDA a, b : <<Image(a), Image(b)>> \in pairs, set)
LexPairOrdering(first, second, left, right) ==
    OpToRel(LAMBDA a, b : <<a[1], b[1]>> \in first \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in second), left \X right)
WFDefOn(pairs, set, Def(_, _)) ==
    \A f, g : \A x \in set : (\A y \in SetLessThan(x, pairs, set) : f[y] = g[y]) => Def(f, x) = Def(g, x)
WFInductiveDefines(f, set, Def(_, _)) == f = [x \in set |-> Def(f, x)]
OpDefinesFcn(f, set, Def(_, _)) == f = CHOOSE g : WFInductiveDefines(g, set, Def)
WFInductiveUnique(set, Def(_, _)) == \A f, g : WFInductiveDefines(f, set, Def) /\ WFInductiveDefines(g, set, Def) => f = g

\* The theorems that are plain formulas, and so can be named outside a proof.
CONSTANTS EmptyIsWellFounded, TransitiveClosureThm, NatLessThanWellFounded
====
