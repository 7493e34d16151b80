---- MODULE _Counts ----
\* Shared by the bag modules: the count of x, which must be in the domain of bag.
PositiveCount(x, bag) == CASE Require(bag[x] > 0, "a count in this bag is not positive") -> bag[x]
====
