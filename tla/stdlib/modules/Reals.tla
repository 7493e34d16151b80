---- MODULE Reals ----
EXTENDS Integers
CONSTANTS Real, _/_, Infinity
====
