---- MODULE TLC ----
CONSTANTS Print(_, _), PrintT(_), Assert(_, _), _:>_, _@@_, Permutations(_), ToString(_)
CONSTANTS TLCGet(_), TLCSet(_, _), JavaTime, RandomElement(_), Any

TLCEval(v) == v

\* An insertion sort: each item goes after the last one that it does not precede.
SortSeq(seq, Precedes(_, _)) ==
    LET Insert(sorted, item) ==
            LET n == Len(sorted)
                stay == FoldSet(LAMBDA i, last : IF Precedes(item, sorted[i]) THEN last ELSE i, 0, 1..n)
            IN  [i \in 1..(n + 1) |-> IF i <= stay THEN sorted[i] ELSE IF i = stay + 1 THEN item ELSE sorted[i - 1]]
    IN  FoldLeft(Insert, <<>>, seq)
====
