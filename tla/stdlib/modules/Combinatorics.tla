---- MODULE Combinatorics ----
EXTENDS Naturals

factorial[n \in Nat] == FoldSet(LAMBDA i, product : i * product, 1, 2..n)

choose(n, k) ==
    CASE Require(n >= 0 /\ k >= 0, "an argument of choose is negative") ->
        IF k > n THEN 0
        ELSE FoldSet(LAMBDA i, ways : (ways * (n + 1 - i)) \div i, 1, 1..(IF 2 * k > n THEN n - k ELSE k))
====
