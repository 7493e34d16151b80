---- MODULE Library ----
EXTENDS Integers, TLC, Bags, BagsExt, Bitwise, Combinatorics, SequencesExt, FiniteSetsExt, Functions, Folds, Graphs,
        Relation, IOUtils, Apalache, Variants

\* These show the order of a fold.
Digits(a, b) == 10 * a + b
Noted(item, seq) == Append(seq, item)
ASSUME FoldSet(Noted, <<>>, {3, 1, 2}) = <<1, 2, 3>>
ASSUME MapThenFoldSet(Noted, <<>>, LAMBDA n : -n, Min, {1, 2}) = <<-2, -1>>
ASSUME FoldFunction(Noted, <<>>, <<7, 5>>) = <<7, 5>> /\ FoldSeq(Noted, <<>>, <<7, 5>>) = <<7, 5>>
ASSUME FoldLeft(Digits, 0, <<1, 2>>) = 12 /\ FoldRight(Noted, <<1, 2>>, <<>>) = <<2, 1>>
ASSUME ApaFoldSet(Digits, 0, {2, 1}) = 12 /\ Repeat(Digits, 3, 0) = 123
ASSUME SetToSeq({{1, 2}, {9}}) = <<{9}, {1, 2}>> /\ SetToSortSeq({1, 2}, >) = <<2, 1>>
ASSUME SortSeq(<<3, 2, 1, 4>>, LAMBDA a, b : a % 2 < b % 2) = <<2, 4, 3, 1>>

ASSUME SetToBag({1}) (+) SetToBag({1, 2}) = <<2, 1>> /\ <<2, 1>> (-) <<1, 1>> = <<1>> /\ BagCardinality(<<2, 1>>) = 3
ASSUME IsABag(<<1>>) /\ ~IsABag(<<0>>) /\ ~IsABag(<<"a">>)
ASSUME SubBag(<<2>>) = {EmptyBag, <<1>>, <<2>>} /\ BagRemove(BagAdd(EmptyBag, 4), 4) = EmptyBag
ASSUME <<12 & 10, 12 | 10, 12 ^^ 10, Not(5), shiftR(12, 2)>> = <<8, 14, 6, 2, 3>>
ASSUME choose(5, 2) = 10 /\ factorial[4] = 24 /\ atoi("-12") = -12 /\ atoi("+4") = 4 /\ zeroPadN(7, 3) = "007"
ASSUME kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}} /\ kSubset(4, 1..3) = {} /\ Max({-1, 4}) = 4 /\ SumSet({}) = 0
ASSUME Injection({1, 2}, {3, 4}) = {<<3, 4>>, <<4, 3>>} /\ AntiFunction(<<2, 3, 1>>) = <<3, 1, 2>>
ASSUME InsertAt(<<1, 3>>, 2, 2) = <<1, 2, 3>> /\ RemoveFirst(<<1, 2, 1>>, 1) = <<2, 1>> /\ Front(<<>>) = <<>>
ASSUME SelectLastInSeq(<<1, 2, 1>>, LAMBDA n : n = 1) = 3 /\ FlattenSeq(<<"a", "b">>) = "ab"
ASSUME LongestCommonPrefix({<<1, 2>>, <<1, 3>>}) = <<1>> /\ ReplaceAllSubSeqs("b", "aa", "aaa") = "ba"
ASSUME SetAsFun({<<1, 5>>}) = <<5>> /\ VariantFilter("t", {Variant("t", 1), Variant("u", 2)}) = {1}

Chain == [node |-> 1..3, edge |-> {<<1, 2>>, <<2, 3>>}]
ASSUME IsDag(Chain) /\ IsTreeWithRoot(Chain, 3) /\ Descendants(Chain, 1) = {2, 3} /\ Cardinality(SimplePath(Chain)) = 6
ASSUME TransitiveClosure([a, b \in 1..3 |-> b = a + 1], 1..3) = [a, b \in 1..3 |-> a < b]
====
