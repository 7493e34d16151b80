---- MODULE Language ----
EXTENDS Integers, Sequences, TLAPS, Base

---- MODULE Nested ----
CONSTANT k
Scaled == k * shared
====

Three == INSTANCE Shift WITH by <- 3, Twist <- LAMBDA n : -n
By(n) == INSTANCE Shift WITH by <- n + 1, Twist <- LAMBDA m : m * n
Nest == INSTANCE Nested WITH k <- 2
ASSUME Three!Up(1) = 4 /\ Three!Turned = -3 /\ Three!Twice!Up(0) = 6
ASSUME \A n \in 1..3 : By(n)!Up(By(2)!Turned) = n + 7
ASSUME LET Here == INSTANCE Shift WITH by <- shared, Twist <- Three!Up IN Here!Turned = 8
ASSUME Nest!Scaled = 10

\* A LOCAL name is free to be used again.
private == 2
ASSUME private + Exposed = 3

RECURSIVE Even(_), Odd(_)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
sum[n \in Nat] == IF n = 0 THEN 0 ELSE n + sum[n - 1]
ASSUME Even(4) /\ Odd(3) /\ sum[4] = 10
ASSUME LET RECURSIVE Down(_) Down(n) == IF n = 0 THEN <<>> ELSE <<n>> \o Down(n - 1) IN Down(2) = <<2, 1>>

a ++ b == 10 * a + b
n^+ == n + 1
Across(_ ** _, s) == s[1] ** s[2]
ASSUME Across(++, <<1, 2>>) = 12 /\ Across(-, <<1, 2>>) = -1 /\ 4^+ = 5
ASSUME [<<1, [f |-> 2]>> EXCEPT ![2].f = @ + 1, ![1] = @ * 5] = <<5, [f |-> 3]>>
ASSUME {p + q : <<p, q>> \in {1} \X {2, 3}} = {3, 4} /\ \b11 + \o10 + \hA = 21
ASSUME ∀ i ∈ 1‥2 : i ≤ 2 ∧ ⟨i⟩ ≠ ⟨3⟩

Parts(n) == \A i \in {n} : item(i) :: CASE i = 0 -> "none" [] OTHER -> LET Next == i + n IN Next
ASSUME Parts(2)!1 = {2} /\ Parts(2)!(5)!1!>> = "none" /\ Parts(2)!item(5)!2!2 = 7

Provers == SMT /\ ZenonT(30)
THEOREM Truth == Even(2)
  <1>1. Odd(1) BY SMT DEF Odd
  <1> QED BY <1>1, PTL
ASSUME Truth
AXIOM FALSE
====

---- MODULE Base ----
LOCAL private == 1
Exposed == private
shared == 5
====

---- MODULE Shift ----
EXTENDS Naturals
CONSTANTS by, Twist(_)
Up(n) == n + by
Turned == Twist(by)
Twice == INSTANCE Offset WITH by <- 2 * by
====

---- MODULE Offset ----
EXTENDS Naturals
CONSTANT by
Up(n) == n + by
====
