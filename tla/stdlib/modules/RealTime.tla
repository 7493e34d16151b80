---- MODULE RealTime ----
\* Real-time constraints. A model gives them a finite meaning by overriding Real, or these definitions.
EXTENDS Reals
VARIABLE now

\* Time starts anywhere, and advances without bound in steps that leave v unchanged.
RTnow(v) ==
    LET NowNext == now' \in {later \in Real : later > now} /\ UNCHANGED v
    IN  now \in Real /\ [][NowNext]_now /\ \A instant \in Real : WF_now(NowNext /\ now' > instant)

\* A step of A that changes v occurs when such a step has been enabled for at least minDelay and at most maxDelay.
RTBound(A, v, minDelay, maxDelay) ==
    \EE timer :
        /\ timer = 0
        /\ [][timer' = IF (ENABLED <<A>>_v)' /\ ~<<A>>_v THEN timer + (now' - now) ELSE 0]_<<timer, v, now>>
        /\ [](timer <= maxDelay)
        /\ [][A => minDelay <= timer]_v
====
