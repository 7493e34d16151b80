---- MODULE _Possible ----
\* The number of states or steps that satisfy each predicate of the config's _POSSIBLE, by name.
_Counts == TLCGetOrDefault("s:_possible", <<>>)
_PrintCounts == PrintT(_Counts)
====
