---- MODULE TLCExt ----
CONSTANTS AssertError(_, _), TLCGetOrDefault(_, _), Trace, CounterExample, TLCModelValue(_), TLCFP(_), TLCEvalDefinition(_)

AssertEq(left, right) == IF left = right THEN TRUE ELSE Print(<<"not equal", left, right>>, FALSE)
TLCGetAndSet(key, Combine(_, _), operand, default) ==
    CHOOSE previous \in {TLCGetOrDefault(key, default)} : TLCSet(key, Combine(previous, operand))
TLCNoOp(v) == v
TLCCache(v, key) == v
ToTrace(graph) == [i \in 1..Cardinality(graph.state) |-> (CHOOSE node \in graph.state : node[1] = i)[2]]

\* Only a simulation evaluates the operand, and only for the step that it takes.
TLCDefer(effect) == IF TLCGet("config").mode = "bfs" THEN TRUE ELSE DeferInSimulation
PickSuccessor(isTaken) == IF isTaken THEN TRUE ELSE AskForSuccessor
====
