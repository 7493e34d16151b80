---- MODULE Graphs ----
\* A graph is a record with a set of nodes and a set of edges, which are pairs.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation
LOCAL INSTANCE _Walks

LOCAL Graph(nodes, edges) == [node |-> nodes, edge |-> edges]
LOCAL Flipped(edges) == {<<b, a>> : <<a, b>> \in edges}
LOCAL From(g, start) == Reach(start, g.node, LAMBDA a, b : <<a, b>> \in g.edge)

EmptyGraph == Graph({}, {})
Graphs(nodes) == [node : {nodes}, edge : SUBSET (nodes \X nodes)]
Transpose(g) == Graph(g.node, Flipped(g.edge))
GraphUnion(g, h) == Graph(g.node \cup h.node, g.edge \cup h.edge)

IsDirectedGraph(g) == DOMAIN g = {"node", "edge"} /\ g.edge \subseteq g.node \X g.node
IsUndirectedGraph(g) == IsDirectedGraph(g) /\ Flipped(g.edge) = g.edge
DirectedSubgraph(g) ==
    UNION {{Graph(nodes, edges) : edges \in SUBSET (g.edge \cap (nodes \X nodes))} : nodes \in SUBSET g.node}
UndirectedSubgraph(g) == {h \in DirectedSubgraph(g) : Flipped(h.edge) = h.edge}

Successors(g, n) == {next \in g.node : <<n, next>> \in g.edge}
Predecessors(g, n) == {before \in g.node : <<before, n>> \in g.edge}
AllSuccessors(g, nodes) == {next \in g.node : \E n \in nodes : <<n, next>> \in g.edge}
AllPredecessors(g, nodes) == {before \in g.node : \E n \in nodes : <<before, n>> \in g.edge}
Descendants(g, n) == From(g, Successors(g, n))
Ancestors(g, n) == Descendants(Transpose(g), n)
InDegree(g, n) == Cardinality(Predecessors(g, n))
OutDegree(g, n) == Cardinality(Successors(g, n))
Roots(g) == g.node \ AllSuccessors(g, g.node)
Leaves(g) == g.node \ AllPredecessors(g, g.node)

Path(g) == Walks(g.node, LAMBDA a, b : <<a, b>> \in g.edge)
SimplePath(g) == SimpleWalks(g.node, LAMBDA a, b : <<a, b>> \in g.edge)
AreConnectedIn(from, to, g) == to \in From(g, {from})
ConnectionsIn(g) == ReflexiveTransitiveClosure([a, b \in g.node |-> <<a, b>> \in g.edge], g.node)
IsStronglyConnected(g) == \A n \in g.node : From(g, {n}) = g.node
HasCycle(g) == \E n \in g.node : n \in Descendants(g, n)
IsDag(g) == IsDirectedGraph(g) /\ ~HasCycle(g)

\* Edges point toward the root.
IsTreeWithRoot(g, root) ==
    /\ IsDirectedGraph(g)
    /\ root \in g.node
    /\ \A n \in g.node : OutDegree(g, n) = IF n = root THEN 0 ELSE 1
    /\ From(Transpose(g), {root}) = g.node

IsBipartiteWithPartitions(g, left, right) ==
    /\ left \cap right = {}
    /\ g.node \subseteq left \cup right
    /\ g.edge \subseteq (left \X right) \cup (right \X left)
====
