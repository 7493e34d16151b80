---- MODULE BagsExt ----
LOCAL INSTANCE Bags
LOCAL INSTANCE Folds
LOCAL INSTANCE _Counts

BagAdd(bag, x) == IF x \in DOMAIN bag THEN [bag EXCEPT ![x] = @ + 1] ELSE (x :> 1) @@ bag
BagRemoveAll(bag, x) == [y \in DOMAIN bag \ {x} |-> bag[y]]
BagRemove(bag, x) == IF CopiesIn(x, bag) = 1 THEN BagRemoveAll(bag, x) ELSE [y \in DOMAIN bag |-> IF y = x THEN bag[y] - 1 ELSE bag[y]]

LOCAL Repeat(Combine(_, _), base, x, times) == FoldSet(LAMBDA i, result : Combine(result, x), base, 1..times)
FoldBag(Combine(_, _), base, bag) == FoldSet(LAMBDA x, result : Repeat(Combine, result, x, PositiveCount(x, bag)), base, DOMAIN bag)
SumBag(bag) == FoldSet(LAMBDA x, total : total + x * PositiveCount(x, bag), 0, DOMAIN bag)
ProductBag(bag) == FoldBag(LAMBDA product, x : product * x, 1, bag)

\* As in the Community Modules, each element's copies are folded from base, and Pick is unused.
MapThenFoldBag(Combine(_, _), base, Image(_), Pick(_), bag) ==
    MapThenFoldSet(Combine, base, LAMBDA x : Repeat(Combine, base, Image(x), PositiveCount(x, bag)), LAMBDA rest : CHOOSE x \in rest : TRUE, DOMAIN bag)
====
