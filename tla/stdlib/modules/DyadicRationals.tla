---- MODULE DyadicRationals ----
\* Fractions whose denominators are powers of two, in lowest terms.

LOCAL Powers == {2^n : n \in 0..58}
LOCAL Lowest(top, bottom) ==
    LET common == CHOOSE p \in Powers : top % (2 * p) # 0 \/ bottom % (2 * p) # 0
    IN  [num |-> top \div common, den |-> bottom \div common]

Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
IsDyadicRational(q) == q.den \in Powers
Half(q) == Lowest(q.num, 2 * q.den)
Add(p, q) ==
    LET bottom == IF p.den > q.den THEN p.den ELSE q.den
    IN  Lowest(p.num * (bottom \div p.den) + q.num * (bottom \div q.den), bottom)
PrettyPrint(q) == IF q \in {Zero, One} THEN ToString(q.num) ELSE ToString(q.num) \o "/" \o ToString(q.den)
====
