---- MODULE GraphViz ----
CONSTANT DotDiGraph(_, _, _)
====
