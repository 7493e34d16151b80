package spectest

// A sort is a type of expression, named by one letter. In a production, %X is a subterm of sort X, and $X declares the
// next bound identifier with that sort. It is in scope in each subterm written #X, and ^ repeats its name.
type sort byte

var leaves = map[sort][]string{
	'B': {"b", "TRUE", "FALSE", "b", "(i < j)"},
	'I': {"i", "j", "i", "j", "0", "1", "2", "3", "(-1)"},
	'T': {"t", `"a"`, `"b"`, "t", `"c"`},
	'S': {"s", "s", "{}", "{1, 2}", "(0..2)", "(DOMAIN f)"},
	'Q': {"q", "q", "<<>>", "<<1, 2>>"},
	'F': {"f", "f", "q", "(0 :> 1 @@ 2 :> 3)"},
	'R': {`[k |-> t, n |-> i]`, `[k |-> "a", n |-> 1]`, `[k |-> t]`},
	'M': {"m", "m", "Nil"},
	'N': {"net", "net", "{}"},
	'G': {"bag", "bag", "<<>>"},
	'P': {"ss", "ss", "{{1}, {}}"},
	'V': {"i", "t", "m", "b", "s", "q", "1", `"a"`, "Nil", "(IF b THEN i ELSE t)", "(IF i < j THEN <<t>> ELSE <<i>>)",
		"P", "(IF i < j THEN P ELSE Q)", "(IF b THEN Q ELSE Nil)", "(Nil :> i)"},
	'W': {"s", "net", "ss", "{}", `{"a"}`, `{t, "b"}`, "{<<1, 1>>, <<2, t>>}"},
	'A': {"out' = i", "UNCHANGED out", "out' = b"},
}

var productions = map[sort][]string{
	'B': {
		`%B /\ %B`, `%B \/ %B`, `~%B`, `%B => %B`, `%B <=> %B`, `%I = %I`, `%I # %I`, `%I < %I`, `%I <= %I`, `%I > %I`, `%I >= %I`,
		`%T = %T`, `%S = %S`, `%Q = %Q`, `%F = %F`, `%M = %M`, `%N = %N`, `%P = %P`, `%G = %G`, `%M = Nil`, `%R = %R`,
		`%I \in %S`, `%I \notin %S`, `%S \subseteq %S`, `%R \in %N`, `%M \in %N`, `%S \in %P`, `%R \in DOMAIN %G`, `%N \subseteq %N`,
		`%I \in Nat`, `%I \in Int \ %S`, `%T \in STRING`, `%S \in SUBSET %S`, `%S \subseteq Nat`, `%Q \in Seq(%S)`, `%F \in Seq(Nat)`,
		`%F \in [%S -> %S]`, `%F \in [%S -> Nat]`, `%M \in [k : {%T, "a"}, n : %S] \cup {Nil}`, `%Q \in %S \X %S`, `%P \in SUBSET SUBSET %S`,
		`%N \subseteq [k : STRING, n : Nat] \cup [k : {"a"}]`, `%I \in {$I \in Nat : #B}`, `%Q \in UNION {[1..^ -> %S] : $I \in 0..2}`,
		`\E $I \in %S : #B`, `\A $I \in %S : #B`, `\E $R \in %N : #B`, `\A $R \in %N : #B`, `\A $S \in %P : #B`, `\E $S \in SUBSET %S : #B`,
		`\E $R \in DOMAIN %G : #B`, `\E <<$I, $I>> \in %S \X %S : #B`, `\A $I \in %S, $I \in %S : #B`, `\E $F \in [{1, 2} -> %S] : #B`,
		`\E $I \in (0..8) \cup %S : %B /\ #B /\ %B`, `\A $I \in 0..8 : #B => %B \/ #B`, `\A $I \in 0..7, $I \in %S : ~(#B /\ #B)`,
		`%V = %V`, `<<%V, %V>> # <<%V, %V>>`, `%W = %W`, `Cardinality(%W) = %I`, `\E $V \in %W : #B`, `\A $V \in %W : ^ = %V`,
		`%V \in %W`, `%V \notin %W \cup %W`, `%W \subseteq %W`, `%V \in net`, `%V \in {%V, %V}`, `%V \in Nat`, `%V \in %I..%I`, `%V \in STRING \cup {%V}`, `%V \in Seq(%W)`,
		`%V \in SUBSET %W \cup {Nil}`, `%V \in [%W -> %W]`, `%V \in %W \X %W`, `%V \in [k : %W, s : %W]`, `%V \in [k : %W] \ %W`,
		`IF %B THEN %B ELSE %B`, `IsFiniteSet(%S)`, `Assert(%B \/ %B, "no")`, `ENABLED (%B /\ i' \in %S /\ i' > %I)`,
		`ENABLED (i' # %I /\ (%B => i' \in %S))`, `ENABLED <<IF %B THEN i' = %I ELSE <<i, out>>' = <<%I, out>>>>_<<i, out>>`,
	},
	'I': {
		`%I + %I`, `%I - %I`, `%I * %I`, `%I \div %I`, `%I %% %I`, `-%I`, `2 ^^ (%I %% 4)`, `Cardinality(%S)`, `Cardinality(%N)`, `Cardinality(%P)`,
		`Len(%Q)`, `Len(%F)`, `Len(%T)`, `Head(%Q)`, `%Q[%I]`, `%F[%I]`, `%R.n`, `%M.n`, `%G[%R]`, `IF %B THEN %I ELSE %I`, `CASE %B -> %I [] %B -> %I`,
		`CASE %B -> %I [] OTHER -> %I`, `CHOOSE $I \in %S : #B`, `Total(%S)`, `TotalOfSeq(%Q)`, `Triangle[%I]`, `LET $I == %I IN #I`,
		`Twice(LAMBDA $I : #I, %I)`, `FoldSet(LAMBDA $I, $I : (#I) %% 5, %I, %S)`, `FoldLeft(LAMBDA $I, $I : (#I) %% 5, %I, %Q)`,
		`[$I \in %S |-> #I][%I]`, `[$I \in %S, $I \in %S |-> #I][%I, %I]`, `Pick(%B, %I, %I)`, `First(%I, %I)`,
		`[$I \in 0..3 |-> [$I \in 0..3 |-> #I]][%I][%I]`,
		`(%I * 2 ^^ 62 + %I) %% 5`, `CHOOSE $I \in {%I * 2 ^^ 59, %I - 2 ^^ 64} : ^ < 2 ^^ 60`, `SumSet(CHOOSE $S \in kSubset(2, %S \cup (3..4)) : #B)`,
		`[[$I \in Nat |-> #I] EXCEPT ![%I] = @ + %I, ![%I] = %I][%I]`, `[[$I \in 0..2 |-> [$I \in Int |-> #I]] EXCEPT ![%I][%I] = @ - 1][%I][%I]`,
	},
	'T': {`%R.k`, `IF %B THEN %T ELSE %T`, `%T \o %T`, `ToString(%I)`, `ToString((%I %% 4)..2)`, `CHOOSE $T \in {%T, %T} : #B`, `CHOOSE $T \in DOMAIN %R : TRUE`},
	'S': {
		`{%I}`, `{%I, %I}`, `%S \cup %S`, `%S \cap %S`, `%S \ %S`, `(%I %% 3)..(%I %% 4)`, `1..Len(%Q)`, `{$I \in %S : #B}`, `{#I : $I \in %S}`, `{#I : $R \in %N}`,
		`DOMAIN %F`, `DOMAIN %Q`, `UNION %P`, `UNION {#S : $I \in %S}`, `IF %B THEN %S ELSE %S`, `CHOOSE $S \in %P : #B`, `Nat \cap %S`,
	},
	'Q': {
		`<<%I>>`, `<<%I, %I>>`, `Append(%Q, %I)`, `Tail(%Q)`, `%Q \o %Q`, `SubSeq(%Q, %I, %I)`, `SelectSeq(%Q, LAMBDA $I : #B)`,
		`[%Q EXCEPT ![%I] = %I]`, `[$I \in 1..Len(%Q) |-> #I]`, `IF %B THEN %Q ELSE %Q`, `SetToSeq(%S)`, `Append(%F, %I)`,
	},
	'F': {`[$I \in %S |-> #I]`, `%I :> %I`, `%F @@ %F`, `[%F EXCEPT ![%I] = @ + %I]`, `[%F EXCEPT ![%I] = %I, ![%I] = @ - 1]`, `IF %B THEN %F ELSE %F`, `%Q`},
	'R': {`[k |-> %T, n |-> %I]`, `[k |-> %T, n |-> %I, s |-> %S]`, `[k |-> %T, n |-> %I, s |-> %S, q |-> %Q]`, `[%R EXCEPT !.n = %I]`, `[%R EXCEPT !.q[%I] = %I]`, `IF %B THEN %R ELSE %R`, `CHOOSE $R \in %N : #B`},
	'M': {`%R`, `IF %B THEN %M ELSE %M`, `IF %B THEN Nil ELSE %R`},
	'N': {`{%R}`, `%N \cup {%R}`, `%N \ {%R}`, `%N \cap %N`, `{$R \in %N : #B}`, `{#R : $I \in %S}`, `[k : {%T}, n : %S]`, `DOMAIN %G`, `IF %B THEN %N ELSE %N`},
	'G': {`%G @@ (%R :> %I)`, `[%G EXCEPT ![%R] = @ + 1]`, `[$R \in %N |-> #I]`, `IF %B THEN %G ELSE %G`},
	'P': {`{%S}`, `%P \cup {%S}`, `%P \ {%S}`, `SUBSET (%S \cap (0..2))`, `{$S \in %P : #B}`, `{#S : $I \in %S}`},
	// V is a value of any kind, and W a set of such values.
	'V': {
		`%I`, `%T`, `%W`, `<<%V>>`, `<<%I, %V>>`, `[k |-> %T, n |-> %V]`, `[k |-> %V]`, `IF %B THEN %V ELSE %V`, `%V :> %V`,
		`[$I \in %S |-> #V]`, `CHOOSE $V \in %W : #B`, `Append(%Q, %V)`, `<<%V, %V>>`, `(%V :> %V) @@ (%V :> %V)`, `[%V EXCEPT ![%V] = %V]`,
		`[(%V :> <<%V>>) EXCEPT ![%V][%V] = %V]`,
	},
	'W': {
		`{%V}`, `{%V, %V}`, `%W \cup %W`, `{%V} \cup (0..%I %% 3)`, `{#V : $I \in %S}`, `{$V \in %W : #B}`, `IF %B THEN %W ELSE %W`,
		`[k : {%T}, n : %W]`, `[k : {"a"}, n : %S] \cup [k : {%T}, n : %W]`, `SUBSET {%V, %V}`, `%W \cap %W`, `%W \ %W`, `%W \ {%V}`,
		`%W \cup {%V}`, `UNION {{%V}, {%V, %V}}`, `{%V, %V, %V}`,
	},
	'A': {
		`out' = %V`, `out' = %W`, `out' \in %W`, `\E $V \in %W : out' = ^`, `out' = (%V = %V)`, `out' = (%W = %W)`, `out' = (%V \in %W)`,
		`out' = %B`, `out' = %I`, `out' = %T`, `out' = %S`, `out' = %Q`, `out' = %F`, `out' = %M`, `out' = %N`, `out' = %G`, `out' = %P`,
		`out' \in %S`, `out' \in %N`, `out' \subseteq %S`, `out' \in [{1, 2} -> %S]`, `out' \in [k : {%T}, n : %S] \cup {Nil}`,
		`out' \in {$S \in SUBSET %S : #B}`, `%B /\ %A`, `%A /\ %B`, `%A \/ %A`, `IF %B THEN %A ELSE %A`, `CASE %B -> %A [] %B -> %A`, `%B => %A`,
		`\E $I \in %S : #A`, `\E $R \in %N : #A`, `\E $S \in SUBSET %S : #A`, `\E $F \in [%S \cap {1, 2} -> {0, 1}] : #A`, `\A $I \in %S : out' = #I`,
		`(out' \in %S) /\ (out' > %I \/ %B)`, `Becomes(out, %I)`, `<<out', %I>> = %Q`, `<<out>>' \in {%Q, <<%I>>}`,
		`\E $S \in SUBSET %S : (\A e \in ^ : 6 \div e > %I) /\ #A`, `LET $I == %I IN #A`, `[$I \in %S |-> #A][%I]`,
		`(\A $I \in %S, $I \in %S : #B) /\ %A`, `\A $I \in %S, $I \in %S : #B /\ #A`,
		`(i' = %I /\ j' \in %S) \cdot (out' = i + j)`,
	},
}

// updates lists the possible assignments to each variable that a generated spec changes.
var updates = map[string][]string{
	"b":   {`b' = %B`, `b' \in BOOLEAN`},
	"i":   {`i' = (%I) %% 4`, `i' \in %S \cap (0..3)`, `i' = i + 1`},
	"t":   {`t' \in {"a", "b"}`},
	"s":   {`s' = %S \cap (0..3)`, `s' \subseteq s`, `s' = s \cup {i}`},
	"q":   {`q' = Append(q, i)`, `q # <<>> /\ q' = Tail(q)`, `q' = %Q`},
	"f":   {`f' = %F`},
	"m":   {`m' = %M`},
	"net": {`net' = net \cup {%R}`, `\E $R \in net : net' = net \ {^} /\ #B`},
	"bag": {`bag' = %G`},
}

// initialValues lists the possible initial values of each variable.
var initialValues = map[string][]string{
	"b":   {"TRUE", "FALSE"},
	"i":   {"0", "1", "2", "3"},
	"j":   {"-2", "0", "1", "2"},
	"t":   {`"a"`, `"b"`},
	"s":   {"{}", "{1}", "{0, 2}", "{1, 2, 3}", "{2}"},
	"q":   {"<<>>", "<<1>>", "<<2, 0>>", "<<1, 1, 3>>", "<<3, 2>>"},
	"f":   {"<<>>", "<<2>>", "(0 :> 1 @@ 1 :> 0)", "(2 :> 2 @@ 3 :> 1)", "<<0, 1>>"},
	"m":   {"Nil", `[k |-> "a", n |-> 1]`, `[k |-> "b", n |-> 2]`, `[k |-> "a"]`},
	"net": {"{}", `{[k |-> "a", n |-> 1]}`, `{[k |-> "a", n |-> 1], [k |-> "b", n |-> 0]}`, `{[k |-> "b", n |-> 2], [k |-> "a"]}`},
	"bag": {"<<>>", `([k |-> "a", n |-> 1] :> 2)`, `([k |-> "b", n |-> 2] :> 1 @@ [k |-> "a", n |-> 1] :> 1)`},
	"ss":  {"{}", "{{}}", "{{1}, {0, 2}}", "{{2}, {1, 2, 3}, {1}}"},
	"out": {"0"},
}

const preamble = `---- MODULE Generated ----
EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt, SequencesExt
CONSTANTS P, Nil, Q
VARIABLES b, bag, f, i, j, m, net, out, q, s, ss, t
RECURSIVE Total(_), TotalOfSeq(_)
Total(set) == IF set = {} THEN 0 ELSE LET least == CHOOSE e \in set : TRUE IN least + Total(set \ {least})
TotalOfSeq(seq) == IF seq = <<>> THEN 0 ELSE Head(seq) + TotalOfSeq(Tail(seq))
Triangle[n \in 0..5] == IF n = 0 THEN j ELSE n + Triangle[n - 1]
Twice(op(_), e) == op(op(e) % 4)
Pick(cond, yes, no) == IF cond THEN yes ELSE no
First(x, y) == x
Becomes(v, e) == v' = e
`
