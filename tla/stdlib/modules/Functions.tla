---- MODULE Functions ----
EXTENDS Integers, Folds

Range(f) == {f[key] : key \in DOMAIN f}
Restrict(f, keys) == [key \in keys |-> f[key]]
RestrictDomain(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(key)})
RestrictValues(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(f[key])})
IsRestriction(part, whole) == \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]
Pointwise(f, g, Combine(_, _)) == [key \in DOMAIN f |-> Combine(f[key], g[key])]

Inverse(f, from, to) == [y \in to |-> CHOOSE key \in from : y \notin Range(f) \/ f[key] = y]
AntiFunction(f) ==
    CASE Require(Cardinality(Range(f)) = Cardinality(DOMAIN f), "the argument of AntiFunction is not injective") ->
        [y \in Range(f) |-> CHOOSE key \in DOMAIN f : f[key] = y]

IsInjective(f) == Cardinality(Range(f)) = Cardinality(DOMAIN f)
Injection(from, to) ==
    FoldSet(LAMBDA key, partial : UNION {{(key :> y) @@ f : y \in to \ Range(f)} : f \in partial}, {<<>>}, from)
Surjection(from, to) == {f \in [from -> to] : to \subseteq Range(f)}
ExistsInjection(from, to) == Cardinality(from) <= Cardinality(to)
ExistsSurjection(from, to) == IF to = {} THEN from = {} ELSE Cardinality(from) >= Cardinality(to)
ExistsBijection(from, to) == Cardinality(from) = Cardinality(to)
Bijection(from, to) == IF ExistsBijection(from, to) THEN Injection(from, to) ELSE {}

FoldFunctionOnSet(Combine(_, _), base, f, keys) == FoldSet(LAMBDA key, result : Combine(f[key], result), base, keys)
FoldFunction(Combine(_, _), base, f) == FoldFunctionOnSet(Combine, base, f, DOMAIN f)
SumFunctionOnSet(f, keys) == FoldSet(LAMBDA key, total : f[key] + total, 0, keys)
SumFunction(f) == SumFunctionOnSet(f, DOMAIN f)
====
