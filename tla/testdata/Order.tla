---- MODULE Order ----
\* CHOOSE takes the string that TLC interned first: in the config, then as a token of any module, then as a string.
EXTENDS Sequences, Earlier
CONSTANT given
Least(set) == CHOOSE text \in set : TRUE

ASSUME Least({"zebra", "ant"}) = "zebra"
ASSUME Least({"Least", "config"}) = "config"
ASSUME Least({"plain", "field"}) = "field"
ASSUME Least({"root", "extended"}) = "extended"
ASSUME Least({"q", "s", "a"}) = "s"
ASSUME Least({"word", "+"}) = "+"
ASSUME Least(UNION {{"element", text} : text \in {"bound"}}) = "bound"
Later == [field |-> 0]
====

---- MODULE Earlier ----
Text == "extended"
====
