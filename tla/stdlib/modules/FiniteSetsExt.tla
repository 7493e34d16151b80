---- MODULE FiniteSetsExt ----
EXTENDS Integers, FiniteSets, Folds, Functions
CONSTANT FoldSet(_, _, _)

ReduceSet(Combine(_, _), set, base) == FoldSet(Combine, base, set)
SumSet(numbers) == FoldSet(+, 0, numbers)
ProductSet(numbers) == FoldSet( *, 1, numbers)
MapThenSumSet(Image(_), set) == FoldSet(LAMBDA x, total : Image(x) + total, 0, set)
Quantify(set, Test(_)) == Cardinality({x \in set : Test(x)})

\* CHOOSE takes the least element, and fails if there is none.
Min(numbers) == CHOOSE least \in numbers : least <= least
Max(numbers) == CHOOSE most \in numbers : \A other \in numbers : other <= most

FlattenSet(sets) == UNION sets
SymDiff(a, b) == (a \cup b) \ (a \cap b)

kSubset(size, set) ==
    IF size > Cardinality(set) \/ size < 0 THEN {}
    ELSE LET Grow(step, parts) == UNION {{part \cup {x} : x \in set \ part} : part \in parts}
             OfSize(n) == FoldSet(Grow, {{}}, 1..n)
         IN  IF 2 * size <= Cardinality(set) THEN OfSize(size) ELSE {set \ part : part \in OfSize(Cardinality(set) - size)}

Choices(sets) == FoldSet(LAMBDA set, picks : {pick \cup {x} : pick \in picks, x \in set}, {{}}, sets)
ChooseUnique(set, Test(_)) == LET passing == {x \in set : Test(x)} IN CHOOSE x \in passing : passing = {x}
====
