---- MODULE Bags ----
\* A bag maps each of its elements to a positive count.
EXTENDS TLC
LOCAL INSTANCE _Counts

EmptyBag == <<>>
IsABag(bag) == \A x \in DOMAIN bag : IsInteger(bag[x]) /\ bag[x] > 0
BagToSet(bag) == DOMAIN bag
SetToBag(set) == [x \in set |-> 1]
BagIn(x, bag) == x \in DOMAIN bag /\ bag[x] > 0
CopiesIn(x, bag) == IF x \in DOMAIN bag THEN bag[x] + 0 ELSE 0 \* the addition fails unless the count is an integer
BagCardinality(bag) == FoldSet(LAMBDA x, total : total + PositiveCount(x, bag), 0, DOMAIN bag)

LOCAL AddCounts(a, b) == [x \in DOMAIN a \cup DOMAIN b |-> CopiesIn(x, a) + CopiesIn(x, b)]
LOCAL CheckedCopies(x, bag) == IF x \in DOMAIN bag THEN PositiveCount(x, bag) ELSE 0
a (+) b == [x \in DOMAIN a \cup DOMAIN b |-> CheckedCopies(x, a) + CheckedCopies(x, b)]
a (-) b == [x \in {y \in DOMAIN a : a[y] > CopiesIn(y, b)} |-> a[x] - CopiesIn(x, b)]
a \sqsubseteq b == \A x \in DOMAIN a : a[x] <= CopiesIn(x, b)
BagUnion(bags) == FoldSet(AddCounts, EmptyBag, bags)

SubBag(bag) ==
    FoldSet(LAMBDA x, parts : parts \cup {(x :> n) @@ part : n \in 1..PositiveCount(x, bag), part \in parts}, {EmptyBag}, DOMAIN bag)

BagOfAll(Image(_), bag) == FoldSet(LAMBDA x, images : AddCounts(images, Image(x) :> bag[x]), EmptyBag, DOMAIN bag)
====
