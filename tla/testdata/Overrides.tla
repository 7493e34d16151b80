---- MODULE Overrides ----
EXTENDS Naturals, Sequences, Graphs
CONSTANTS n, Nodes, Weight(_), Table(_, _)
VARIABLE x
Init == x = 0
Next == x' = x
Spec == Init /\ [][Next]_x

None == CHOOSE v : v \notin Nodes
Few == 0..n
Short(set) == UNION {[1..length -> set] : length \in 0..2}
Double(m) == 2 * m
Nine == 9
I == INSTANCE Sized

ASSUME n = 2 /\ None \notin Nodes /\ Nat = 0..2 /\ Weight(4) = 8
ASSUME Table(1, "a") = 5 /\ Table(2, "a") = 6
ASSUME I!Size = 9 /\ I!Area = 81
ASSUME Path([node |-> {1, 2}, edge |-> {<<1, 2>>}]) = {<<1>>, <<2>>, <<1, 2>>}
====

---- MODULE Sized ----
EXTENDS Naturals
Size == 1
Area == Size * Size
====
