---- MODULE Folds ----
\* The caller chooses the order, so this is the only fold that must be defined recursively.
MapThenFoldSet(Combine(_, _), base, Image(_), Pick(_), set) ==
    LET RECURSIVE Over(_)
        Over(rest) == IF rest = {} THEN base ELSE LET x == Pick(rest) IN Combine(Image(x), Over(rest \ {x}))
    IN  Over(set)
====
