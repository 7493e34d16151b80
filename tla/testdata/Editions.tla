---- MODULE Editions ----
\* Older versions of SequencesExt export fewer names, so a spec may define those itself.
EXTENDS SequencesExt
Range(f) == "own"
EmptyBag == "own"
ASSUME Range(<<1>>) = "own" /\ EmptyBag = "own" /\ ToSet(<<1>>) = {1}
====
