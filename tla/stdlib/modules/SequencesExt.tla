---- MODULE SequencesExt ----
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC
CONSTANT FoldLeft(_, _, _)

LOCAL Drop(seq, n) == SubSeq(seq, n + 1, Len(seq))
LOCAL Take(seq, n) == SubSeq(seq, 1, n)
\* Len for the operators that TLC does not define on strings: DOMAIN fails on a string.
LOCAL Length(seq) == IF DOMAIN seq = {} THEN 0 ELSE Len(seq)
\* Fails unless both are strings or both are sequences.
LOCAL AreSameKind(a, b) == Take(a, 0) = Take(b, 0)
LOCAL Lesser(m, n) == IF m < n THEN m ELSE n

\* Sets and sequences

ToSet(seq) == Range(seq)
ToBag(seq) == [x \in Range(seq) |-> Quantify(DOMAIN seq, LAMBDA i : seq[i] = x)]
SetToSeq(set) == FoldSet(LAMBDA x, seq : Append(seq, x), <<>>, set)
SetToSeqs(set) == Injection(1..Cardinality(set), set)
SetToSortSeq(set, Precedes(_, _)) == SortSeq(SetToSeq(set), Precedes)
SetToAllKPermutations(set) == UNION {Injection(1..n, set) : n \in 0..Cardinality(set)}
TupleOf(set, length) == [1..length -> set]
SeqOf(set, longest) == UNION {TupleOf(set, n) : n \in 0..longest}
BoundedSeq(set, longest) == SeqOf(set, longest)

\* Searching. The result is an index of the whole sequence, or 0.

Contains(seq, x) == \E i \in 1..Len(seq) : seq[i] = x
IsSorted(seq, Precedes(_, _)) == \A i \in 1..Len(seq) : \A j \in (i + 1)..Len(seq) : Precedes(seq[i], seq[j])
LOCAL FindFirst(seq, from, to, Test(_)) ==
    FoldSet(LAMBDA i, found : IF found = 0 /\ Test(seq[i]) THEN i ELSE found, 0, from..to)
LOCAL FindLast(seq, from, to, Test(_)) ==
    FoldSet(LAMBDA back, found : IF found = 0 /\ Test(seq[to - back]) THEN to - back ELSE found, 0, 0..(to - from))
LOCAL RequireIndices(seq, from, to) ==
    Require((to <= Length(seq) /\ from >= 1) \/ from > to, "the range to search is outside the domain of the sequence")
SelectInSubSeq(seq, from, to, Test(_)) == CASE RequireIndices(seq, from, to) -> FindFirst(seq, from, to, Test)
SelectLastInSubSeq(seq, from, to, Test(_)) == CASE RequireIndices(seq, from, to) -> FindLast(seq, from, to, Test)
SelectInSeq(seq, Test(_)) == FindFirst(seq, 1, Len(seq), Test)
SelectLastInSeq(seq, Test(_)) == FindLast(seq, 1, Len(seq), Test)

\* Editing

Cons(x, seq) == <<x>> \o seq
Snoc(x, seq) == Append(seq, x)
Front(seq) == Take(seq, Len(seq) - 1)
Last(seq) == seq[Len(seq)]
Reverse(seq) == [i \in 1..Len(seq) |-> seq[Len(seq) + 1 - i]]
InsertAt(seq, index, x) == Append(Take(seq, index - 1), x) \o Drop(seq, index - 1)
ReplaceAt(seq, index, x) == [seq EXCEPT ![index] = x]
ReplaceAll(seq, old, new) == [i \in 1..Len(seq) |-> IF seq[i] # old THEN seq[i] ELSE new]
RemoveAt(seq, index) == Take(seq, index - 1) \o Drop(seq, index)
Remove(seq, x) == SelectSeq(seq, LAMBDA item : item # x)
RemoveFirstMatch(seq, Test(_)) == LET index == SelectInSeq(seq, Test) IN IF index = 0 THEN seq ELSE RemoveAt(seq, index)
RemoveFirst(seq, x) == RemoveFirstMatch(seq, LAMBDA item : item = x)

\* Prefixes and suffixes

IsPrefix(part, whole) == IF Len(part) <= Len(whole) THEN part = Take(whole, Len(part)) ELSE ~AreSameKind(part, whole)
IsSuffix(part, whole) == Length(part) <= Length(whole) /\ part = Drop(whole, Len(whole) - Len(part))
IsStrictPrefix(part, whole) == IsPrefix(part, whole) /\ Len(part) < Len(whole)
IsStrictSuffix(part, whole) == IsSuffix(part, whole) /\ Len(part) < Len(whole)
Prefixes(seq) == {Take(seq, n) : n \in 0..Len(seq)}
Suffixes(seq) == {Drop(seq, n) : n \in 0..Length(seq)}
LongestCommonPrefix(seqs) ==
    LET some == CHOOSE seq \in seqs : TRUE
    IN  Take(some, Max({n \in 0..Len(some) : \A seq \in seqs : IsPrefix(Take(some, n), seq)}))
CommonPrefixes(seqs) == IF seqs = {} THEN {} ELSE Prefixes(LongestCommonPrefix(seqs))

\* Folds

SeqMod(n, modulus) == ((n - 1) % modulus) + 1
FoldSeq(Combine(_, _), base, seq) == FoldFunction(Combine, base, seq)
FoldLeftDomain(Combine(_, _), base, seq) == FoldSet(LAMBDA i, result : Combine(result, i), base, 1..Length(seq))
FoldRightDomain(Combine(_, _), seq, base) == FoldSet(LAMBDA i, result : Combine(Len(seq) + 1 - i, result), base, 1..Length(seq))
FoldRight(Combine(_, _), seq, base) == FoldRightDomain(LAMBDA i, result : Combine(seq[i], result), seq, base)

FlattenSeq(seqs) == IF Len(seqs) = 0 THEN seqs ELSE FoldLeft(\o, Head(seqs), Tail(seqs))
Zip(left, right) == [i \in 1..Lesser(Len(left), Len(right)) |-> <<left[i], right[i]>>]
Interleave(left, right) ==
    CASE Len(left) = Len(right) ->
        IF Len(left) = 0 THEN << <<>>, <<>> >>
        ELSE [i \in 1..(2 * Len(left)) |-> <<IF i % 2 = 1 THEN left[(i + 1) \div 2] ELSE right[i \div 2]>>]

\* Subsequences

SubSeqs(seq) == UNION {{Drop(prefix, n) : n \in 0..Len(prefix)} : prefix \in Prefixes(seq)}
AllSubSeqs(seq) == FoldLeft(LAMBDA found, x : found \cup {Append(part, x) : part \in found}, {<<>>}, seq)

LOCAL Starts(part, whole) ==
    CASE AreSameKind(part, whole) -> {i \in 1..(Len(whole) - Len(part) + 1) : SubSeq(whole, i, i + Len(part) - 1) = part}
IndexFirstSubSeq(part, whole) == Min(Starts(part, whole))
ReplaceSubSeqAt(index, new, old, whole) == Take(whole, index - 1) \o new \o Drop(whole, index - 1 + Len(old))
ReplaceFirstSubSeq(new, old, whole) ==
    IF Starts(old, whole) = {} THEN whole ELSE ReplaceSubSeqAt(IndexFirstSubSeq(old, whole), new, old, whole)

\* Matches are taken from the left and do not overlap. The empty pattern matches before each item.
ReplaceAllSubSeqs(new, old, whole) ==
    LET Step(start, so) ==
            IF start <= so[2] \/ start > Len(whole) THEN so
            ELSE <<so[1] \o SubSeq(whole, so[2] + 1, start - 1) \o new, start - 1 + Len(old)>>
        result == FoldSet(Step, <<Take(whole, 0), 0>>, Starts(old, whole))
    IN  IF old = whole THEN new ELSE result[1] \o Drop(whole, result[2])
====
