------------------------------- MODULE Session -------------------------------
(***************************************************************************)
(* A server keeps one client's replica of some documents up to date, over  *)
(* a link that can drop. On a reconnect it sends only what differs from a  *)
(* base. The question is which base to trust: its own record of what it    *)
(* has sent, or the client's statement of what it holds.                   *)
(*                                                                         *)
(* Writes are numbered from 1. A document's version is the number of its   *)
(* last write, and 0 means that there is nothing to hold.                  *)
(***************************************************************************)
EXTENDS Naturals

CONSTANTS
    MaxDocs,
    MaxWrites,
    MaxLosses, \* pushes and removals that never reach the replica
    MaxWipes,  \* times that the client loses its whole replica
    Mode       \* the base: the server's "memory" or the client's "holdings"

ASSUME Mode \in {"memory", "holdings"}

VARIABLES
    version,  \* by document, on the server
    watched,  \* the documents that the client wants; it only shrinks
    sent,     \* by document: the version that the server believes the client has
    replica,  \* by document: the version that the client has
    link,     \* "up", "down", or "expired" once the server has forgotten the session
    used,     \* how much of each bound has been spent
    caughtUp, \* whether the last step was a reconnect
    resent    \* what that reconnect sent though the client had it

vars == <<version, watched, sent, replica, link, used, caughtUp, resent>>

Docs == 1..MaxDocs
Empty == [d \in Docs |-> 0]
Wanted == [d \in Docs |-> IF d \in watched THEN version[d] ELSE 0]

Init ==
    /\ version = Empty /\ sent = Empty /\ replica = Empty
    /\ watched = Docs
    /\ link = "up"
    /\ used = [writes |-> 0, losses |-> 0, wipes |-> 0]
    /\ caughtUp = FALSE /\ resent = {}

NoReconnect == caughtUp' = FALSE /\ resent' = {}

\* The server records a message as delivered, whether or not it arrives.
Send(d, v, lost, spent) ==
    /\ sent' = [sent EXCEPT ![d] = v]
    /\ IF lost
       THEN used.losses < MaxLosses /\ used' = [spent EXCEPT !.losses = @ + 1] /\ UNCHANGED replica
       ELSE used' = spent /\ replica' = [replica EXCEPT ![d] = v]

Update(d, lost) ==
    LET spent == [used EXCEPT !.writes = @ + 1] IN
    /\ version' = [version EXCEPT ![d] = spent.writes]
    /\ IF link = "up" /\ d \in watched
       THEN Send(d, spent.writes, lost, spent)
       ELSE ~lost /\ used' = spent /\ UNCHANGED <<sent, replica>>
    /\ NoReconnect
    /\ UNCHANGED <<watched, link>>

Remove(d, lost) ==
    /\ link = "up"
    /\ watched' = watched \ {d}
    /\ Send(d, 0, lost, used)
    /\ NoReconnect
    /\ UNCHANGED <<version, link>>

\* The document is written, and pushed if the client is connected and watches it.
Write(d) == used.writes < MaxWrites /\ Update(d, FALSE)

\* The document is written, and the push is lost on the way.
WriteLosingPush(d) == used.writes < MaxWrites /\ Update(d, TRUE)

\* The client stops watching the document, and is told to remove it.
Unwatch(d) == d \in watched /\ Remove(d, FALSE)

\* The client stops watching the document, and the removal is lost on the way.
UnwatchLosingRemoval(d) == d \in watched /\ Remove(d, TRUE)

\* The link drops.
Disconnect ==
    /\ link = "up" /\ link' = "down"
    /\ NoReconnect
    /\ UNCHANGED <<version, watched, sent, replica, used>>

\* The client stays away so long that the server forgets what it has sent.
Expire ==
    /\ link = "down" /\ link' = "expired"
    /\ sent' = Empty
    /\ UNCHANGED <<version, watched, replica, used, caughtUp, resent>>

\* The client loses its replica, and the server is not told.
Wipe ==
    /\ used.wipes < MaxWipes
    /\ used' = [used EXCEPT !.wipes = @ + 1]
    /\ replica' = Empty
    /\ NoReconnect
    /\ UNCHANGED <<version, watched, sent, link>>

\* The client returns, and is sent whatever differs from the base.
Reconnect ==
    LET base == IF Mode = "memory" THEN sent ELSE replica
        differs == {d \in Docs : base[d] # Wanted[d]} IN
    /\ link # "up" /\ link' = "up"
    /\ replica' = [d \in Docs |-> IF d \in differs THEN Wanted[d] ELSE replica[d]]
    /\ sent' = Wanted
    /\ caughtUp' = TRUE
    /\ resent' = {d \in differs \cap watched : replica[d] = version[d]}
    /\ UNCHANGED <<version, watched, used>>

Next ==
    \/ \E d \in Docs : Write(d) \/ WriteLosingPush(d) \/ Unwatch(d) \/ UnwatchLosingRemoval(d)
    \/ Disconnect \/ Expire \/ Wipe \/ Reconnect

Spec == Init /\ [][Next]_vars

\* After a reconnect the replica has the current version of each watched document, and nothing else.
ReconnectConverges == caughtUp => replica = Wanted

\* A reconnect sends nothing that the client already has.
NoRedundantDelivery == resent = {}

=============================================================================
