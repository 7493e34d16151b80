---- MODULE UndirectedGraphs ----
\* A graph is a record with a set of nodes and a set of edges, which are sets of one or two nodes.
LOCAL INSTANCE _Walks

LOCAL Pairs(nodes) == {{a, b} : a, b \in nodes}
LOCAL Component(g, n) == Reach({n}, g.node, LAMBDA a, b : {a, b} \in g.edge)

UndirectedGraphs(nodes) == [node : {nodes}, edge : SUBSET Pairs(nodes)]
IsUndirectedGraph(g) == DOMAIN g = {"node", "edge"} /\ g.edge \subseteq Pairs(g.node)
IsLoopFreeUndirectedGraph(g) == IsUndirectedGraph(g) /\ \A n \in g.node : {n} \notin g.edge
UndirectedSubgraph(g) == UNION {[node : {nodes}, edge : SUBSET (g.edge \cap Pairs(nodes))] : nodes \in SUBSET g.node}

Path(g) == Walks(g.node, LAMBDA a, b : {a, b} \in g.edge)
SimplePath(g) == SimpleWalks(g.node, LAMBDA a, b : {a, b} \in g.edge)
AreConnectedIn(from, to, g) == to \in Component(g, from)
ConnectedComponents(g) == {Component(g, n) : n \in g.node}
IsStronglyConnected(g) == Cardinality(ConnectedComponents(g)) = 1
====
