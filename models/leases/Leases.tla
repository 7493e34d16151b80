------------------------------- MODULE Leases -------------------------------
(***************************************************************************)
(* Two servers take turns at hosting one document, which lives in a shared *)
(* store. A server claims the store's row before it loads the document     *)
(* into a handle. Each claim raises the row's epoch, and the store accepts *)
(* a write only if it carries that epoch as its token.                     *)
(*                                                                         *)
(* Edits are numbered, and a version of the document is a set of edits.    *)
(* A field is reset as soon as nothing will read it again, which keeps the *)
(* state space small.                                                      *)
(***************************************************************************)
EXTENDS Naturals

CONSTANTS
    MaxEdits,     \* calls that edit the document
    MaxReads,     \* calls that only open it
    MaxHandles,   \* handles ever made, by both servers together
    MaxEpoch,
    MaxCrashes,
    MaxErrors,    \* writes that the store fails to carry out
    CheckToken,   \* the store turns away a write with an old token
    FixRetire,    \* 1: only a live copy takes an edit
    FixOrphan,    \* 2: only a listed handle takes an edit
    FixStaleDrop, \* 3: the tick drops only the very load that it saw
    FixRenew      \* 4: after a lapse, no call starts until the tick has let go

VARIABLES
    row,       \* the store: snapshot, journal, holder and epoch
    heartbeat, \* by server: "fresh", "lapsed" by its own clock, or "expired" by the store's
    server,    \* by server: whether it is up, whether it believes it is the host, its listed handle
    call,      \* by server: the call that it is serving
    tick,      \* by server: how far its periodic housekeeping has come
    handle,    \* by number: a server's copy of the document
    save,      \* by handle: the task that writes the copy back
    used,      \* how much of each bound has been spent
    promised,  \* edits reported as done, less those that a crash or an expiry excuses
    accepted   \* edits that the store has ever taken

vars == <<row, heartbeat, server, call, tick, handle, save, used, promised, accepted>>

Servers == {"a", "b"}
Handles == 1..MaxHandles
Nobody == "nobody"

Down == [up |-> FALSE, host |-> FALSE, listed |-> 0]
NoCall == [at |-> "idle", edit |-> 0, target |-> 0, excused |-> FALSE]
NoSave == [at |-> "idle", kind |-> "none", edits |-> {}]

\* `target` and `token` are the load that the tick saw, and `epoch` a claim to give back.
TickAt(step) == [at |-> step, late |-> FALSE, target |-> 0, token |-> 0, loaded |-> FALSE, epoch |-> 0]

\* A copy is "empty", then "live", perhaps "retiring", and in the end "gone".
\* `unsent` awaits the journal, and `rewrite` asks for a whole snapshot instead.
Blank(s) == [owner |-> s, copy |-> "empty", token |-> 0, edits |-> {}, unsent |-> {}, rewrite |-> FALSE]

Init ==
    /\ row = [snapshot |-> {}, journal |-> {}, holder |-> Nobody, epoch |-> 0]
    /\ heartbeat = [s \in Servers |-> IF s = "a" THEN "fresh" ELSE "expired"]
    /\ server = [s \in Servers |-> IF s = "a" THEN [Down EXCEPT !.up = TRUE, !.host = TRUE] ELSE Down]
    /\ call = [s \in Servers |-> NoCall]
    /\ tick = [s \in Servers |-> TickAt("renew")]
    /\ handle = [h \in Handles |-> Blank(Nobody)]
    /\ save = [h \in Handles |-> NoSave]
    /\ used = [edits |-> 0, reads |-> 0, handles |-> 0, crashes |-> 0, errors |-> 0]
    /\ promised = {}
    /\ accepted = {}

-----------------------------------------------------------------------------
(* The store and the handles *)

Stored == row.snapshot \cup row.journal
Loaded(h) == handle[h].copy \in {"live", "retiring"}

\* The document belongs on "b" whenever the store counts "b" as alive.
Preferred(s) == s = "b" \/ heartbeat["b"] = "expired"

Serving(s) == server[s].host /\ heartbeat[s] = "fresh" /\ ~(FixRenew /\ tick[s].late)

Claimable(s) == IF row.holder \in {Nobody, s} THEN TRUE ELSE heartbeat[row.holder] = "expired"
ClaimedBy(s) == [row EXCEPT !.holder = s, !.epoch = @ + 1]

GiveBack(s, epoch) ==
    row' = IF row.holder = s /\ row.epoch = epoch THEN ClaimedBy(Nobody) ELSE row

Unlist(s, h) == server' = [server EXCEPT ![s].listed = IF @ = h THEN 0 ELSE @]

\* A write that is under way outlives the copy, and keeps its token.
Discard(h) ==
    /\ handle' = IF Loaded(h)
                 THEN [handle EXCEPT ![h] = [Blank(@.owner) EXCEPT !.copy = "gone", !.token = handle[h].token]]
                 ELSE handle
    /\ Unlist(handle[h].owner, h)

\* Listing the document first folds its journal into the snapshot, under a claim.
ListNewHandle(s) ==
    /\ used.handles < MaxHandles
    /\ used' = [used EXCEPT !.handles = @ + 1]
    /\ handle' = [handle EXCEPT ![used.handles + 1] = Blank(s)]
    /\ server' = [server EXCEPT ![s].listed = used.handles + 1]
    /\ row' = IF row.journal # {} /\ Claimable(s)
              THEN [ClaimedBy(s) EXCEPT !.snapshot = Stored, !.journal = {}]
              ELSE row

-----------------------------------------------------------------------------
(* Calls *)

Begin(s, edit) ==
    /\ call[s].at = "idle" /\ Serving(s)
    /\ call' = [call EXCEPT ![s].at = "find", ![s].edit = edit]
    /\ UNCHANGED <<row, heartbeat, server, tick, handle, save, promised, accepted>>

End(s) == call' = [call EXCEPT ![s] = NoCall]

\* An edit arrives at a server that believes it is the host.
StartEdit(s) ==
    /\ used.edits < MaxEdits
    /\ used' = [used EXCEPT !.edits = @ + 1]
    /\ Begin(s, used.edits + 1)

\* A read arrives at a server that believes it is the host.
StartRead(s) ==
    /\ used.reads < MaxReads
    /\ used' = [used EXCEPT !.reads = @ + 1]
    /\ Begin(s, 0)

\* The call takes the listed handle, or lists a new one.
FindHandle(s) ==
    /\ call[s].at = "find"
    /\ IF server[s].listed = 0
       THEN Serving(s) /\ ListNewHandle(s)
       ELSE UNCHANGED <<row, server, handle, used>>
    /\ call' = [call EXCEPT ![s].at = "load", ![s].target = server'[s].listed]
    /\ UNCHANGED <<heartbeat, tick, save, promised, accepted>>

\* The call claims the row and loads a copy. A copy that is live already is used as it is.
Load(s) ==
    LET h == call[s].target IN
    /\ call[s].at = "load"
    /\ IF handle[h].copy = "live"
       THEN UNCHANGED <<row, handle>>
       ELSE /\ handle[h].copy = "empty" /\ Claimable(s) /\ row.epoch < MaxEpoch
            /\ row' = ClaimedBy(s)
            /\ handle' = [handle EXCEPT ![h].copy = "live", ![h].token = row.epoch + 1,
                                        ![h].edits = Stored, ![h].rewrite = row.journal # {}]
    /\ call' = [call EXCEPT ![s].at = "open"]
    /\ UNCHANGED <<heartbeat, server, tick, save, used, promised, accepted>>

Busy(s) ==
    /\ call[s].at = "load"
    /\ LET copy == handle[call[s].target].copy IN IF copy = "empty" THEN ~Claimable(s) ELSE copy # "live"

\* The handle cannot be loaded now, so the call looks again.
Retry(s) ==
    /\ Busy(s)
    /\ call' = [call EXCEPT ![s].at = "find", ![s].target = 0]
    /\ UNCHANGED <<row, heartbeat, server, tick, handle, save, used, promised, accepted>>

Refused(s) ==
    \/ FixRetire /\ handle[call[s].target].copy # "live"
    \/ FixOrphan /\ server[s].listed # call[s].target

\* The call ends with an error, and nothing is promised.
Reject(s) ==
    /\ CASE call[s].at = "find" -> server[s].listed = 0 /\ ~Serving(s)
         [] call[s].at = "open" -> call[s].edit # 0 /\ Refused(s)
         [] OTHER -> Busy(s)
    /\ End(s)
    /\ UNCHANGED <<row, heartbeat, server, tick, handle, save, used, promised, accepted>>

\* The edit lands on the call's handle, and is reported as done.
Edit(s) ==
    LET h == call[s].target
        edit == {call[s].edit} IN
    /\ call[s].at = "open" /\ call[s].edit # 0 /\ ~Refused(s)
    /\ handle' = IF Loaded(h) THEN [handle EXCEPT ![h].edits = @ \cup edit, ![h].unsent = @ \cup edit] ELSE handle
    /\ promised' = IF call[s].excused THEN promised ELSE promised \cup edit
    /\ End(s)
    /\ UNCHANGED <<row, heartbeat, server, tick, save, used, accepted>>

\* The read is answered.
Read(s) ==
    /\ call[s].at = "open" /\ call[s].edit = 0
    /\ End(s)
    /\ UNCHANGED <<row, heartbeat, server, tick, handle, save, used, promised, accepted>>

-----------------------------------------------------------------------------
(* Saving *)

SaveAt(h, step) == save' = [save EXCEPT ![h] = [NoSave EXCEPT !.at = step]]
Dirty(h) == handle[h].unsent # {} \/ handle[h].rewrite
Fenced(h) == CheckToken /\ handle[h].token # row.epoch

\* The save task takes what it will write: new edits, a snapshot, or a retiring copy's last one.
SaveTake(h) ==
    LET kind == CASE handle[h].copy = "retiring" -> "last"
                  [] handle[h].rewrite -> "snapshot"
                  [] OTHER -> "journal" IN
    /\ save[h].at = "idle" /\ Loaded(h) /\ (kind = "last" \/ Dirty(h))
    /\ save' = [save EXCEPT ![h] = [at |-> "write", kind |-> kind,
                                    edits |-> IF kind = "journal" THEN handle[h].unsent ELSE handle[h].edits]]
    /\ handle' = [handle EXCEPT ![h].unsent = {}, ![h].rewrite = FALSE]
    /\ UNCHANGED <<row, heartbeat, server, call, tick, used, promised, accepted>>

\* The store accepts what the save task took, and nothing that came later.
SaveWrite(h) ==
    /\ save[h].at = "write" /\ ~Fenced(h)
    /\ row' = IF save[h].kind = "journal"
              THEN [row EXCEPT !.journal = @ \cup save[h].edits]
              ELSE [row EXCEPT !.snapshot = save[h].edits, !.journal = {}]
    /\ accepted' = accepted \cup save[h].edits
    /\ SaveAt(h, IF save[h].kind = "last" THEN "release" ELSE "idle")
    /\ UNCHANGED <<heartbeat, server, call, tick, handle, used, promised>>

\* The store turns the write away, because its token is old.
SaveFenced(h) ==
    /\ save[h].at = "write" /\ Fenced(h)
    /\ SaveAt(h, "drop")
    /\ UNCHANGED <<row, heartbeat, server, call, tick, handle, used, promised, accepted>>

\* The write fails, so the next one will be a whole snapshot.
SaveFail(h) ==
    /\ save[h].at = "write" /\ used.errors < MaxErrors
    /\ used' = [used EXCEPT !.errors = @ + 1]
    /\ handle' = [handle EXCEPT ![h].rewrite = Loaded(h)]
    /\ SaveAt(h, "idle")
    /\ UNCHANGED <<row, heartbeat, server, call, tick, promised, accepted>>

\* With the last snapshot written, the save task gives its claim back: the copy can save no more.
SaveRelease(h) ==
    /\ save[h].at = "release"
    /\ GiveBack(handle[h].owner, handle[h].token)
    /\ SaveAt(h, "drop")
    /\ UNCHANGED <<heartbeat, server, call, tick, handle, used, promised, accepted>>

\* The save task throws its copy away.
SaveDrop(h) ==
    /\ save[h].at = "drop"
    /\ Discard(h)
    /\ SaveAt(h, "idle")
    /\ UNCHANGED <<row, heartbeat, call, tick, used, promised, accepted>>

\* A listed copy that is saved and unused is emptied.
Unload(h) ==
    LET s == handle[h].owner IN
    /\ handle[h].copy = "live" /\ ~Dirty(h) /\ save[h].at = "idle"
    /\ server[s].listed = h /\ call[s].target # h
    /\ handle' = [handle EXCEPT ![h] = Blank(s)]
    /\ UNCHANGED <<row, heartbeat, server, call, tick, save, used, promised, accepted>>

-----------------------------------------------------------------------------
(* The tick *)

\* A tick begins: the server renews its heartbeat, and works out whether it is the host.
TickRenew(s) ==
    /\ server[s].up /\ tick[s].at = "renew"
    /\ heartbeat' = [heartbeat EXCEPT ![s] = "fresh"]
    /\ server' = [server EXCEPT ![s].host = Preferred(s)]
    /\ tick' = [tick EXCEPT ![s].at = "let go", ![s].late = heartbeat[s] # "fresh", ![s].target = server[s].listed]
    /\ UNCHANGED <<row, call, handle, save, used, promised, accepted>>

\* If it is late or not the host, the tick retires a live copy, or unlists an empty handle.
TickLetGo(s) ==
    LET h == tick[s].target
        copy == IF h # 0 /\ (tick[s].late \/ ~server[s].host) THEN handle[h].copy ELSE "kept" IN
    /\ tick[s].at = "let go"
    /\ handle' = IF copy = "live" THEN [handle EXCEPT ![h].copy = "retiring"] ELSE handle
    /\ IF copy = "empty" THEN Unlist(s, h) ELSE UNCHANGED server
    /\ tick' = [tick EXCEPT ![s].at = "read loaded", ![s].late = FALSE]
    /\ UNCHANGED <<row, heartbeat, call, save, used, promised, accepted>>

\* The tick notes whether its handle is loaded, and with which token. It will not look again.
TickReadLoaded(s) ==
    LET h == tick[s].target
        live == h # 0 /\ handle[h].copy = "live" IN
    /\ tick[s].at = "read loaded"
    /\ tick' = [tick EXCEPT ![s].at = "read held", ![s].loaded = h # 0 /\ Loaded(h),
                            ![s].target = IF live THEN h ELSE 0, ![s].token = IF live THEN handle[h].token ELSE 0]
    /\ UNCHANGED <<row, heartbeat, server, call, handle, save, used, promised, accepted>>

\* The tick compares its note with the store's claim, and decides what to release and what to drop.
TickReadHeld(s) ==
    LET held == IF row.holder = s THEN row.epoch ELSE 0
        plan == CASE ~tick[s].loaded /\ ~server[s].host -> [TickAt("release") EXCEPT !.epoch = held]
                  [] tick[s].token # held -> [TickAt("release") EXCEPT !.target = tick[s].target, !.token = tick[s].token]
                  [] OTHER -> TickAt("release") IN
    /\ tick[s].at = "read held"
    /\ tick' = [tick EXCEPT ![s] = plan]
    /\ UNCHANGED <<row, heartbeat, server, call, handle, save, used, promised, accepted>>

\* The tick gives the claim back, if the server is not the host and the note says nothing is loaded.
TickRelease(s) ==
    /\ tick[s].at = "release"
    /\ GiveBack(s, tick[s].epoch)
    /\ tick' = [tick EXCEPT ![s].at = "drop", ![s].epoch = 0]
    /\ UNCHANGED <<heartbeat, server, call, handle, save, used, promised, accepted>>

\* If the noted token had lost the claim, the tick throws away whatever the handle now holds.
TickDrop(s) ==
    LET h == tick[s].target IN
    /\ tick[s].at = "drop"
    /\ IF h # 0 /\ (FixStaleDrop => handle[h].token = tick[s].token)
       THEN Discard(h)
       ELSE UNCHANGED <<server, handle>>
    /\ tick' = [tick EXCEPT ![s] = TickAt("discover")]
    /\ UNCHANGED <<row, heartbeat, call, save, used, promised, accepted>>

\* The tick ends. A host with no handle may list one, and claims the row to fold in its journal.
TickDiscover(s) ==
    /\ tick[s].at = "discover"
    /\ \/ UNCHANGED <<row, server, handle, used>>
       \/ server[s].host /\ server[s].listed = 0 /\ ListNewHandle(s)
    /\ tick' = [tick EXCEPT ![s] = TickAt("renew")]
    /\ UNCHANGED <<heartbeat, call, save, promised, accepted>>

-----------------------------------------------------------------------------
(* Time and mishaps *)

ExcuseUnsaved(s) ==
    promised' = {e \in promised : e \in Stored \/ \A h \in Handles : handle[h].owner = s => e \notin handle[h].edits}

\* The server starts, and works out whether it is the host.
Boot(s) ==
    /\ ~server[s].up
    /\ server' = [server EXCEPT ![s].up = TRUE, ![s].host = Preferred(s)]
    /\ heartbeat' = [heartbeat EXCEPT ![s] = "fresh"]
    /\ UNCHANGED <<row, call, tick, handle, save, used, promised, accepted>>

\* By its own clock, the server's heartbeat is overdue.
Lapse(s) ==
    /\ heartbeat[s] = "fresh"
    /\ heartbeat' = [heartbeat EXCEPT ![s] = "lapsed"]
    /\ UNCHANGED <<row, server, call, tick, handle, save, used, promised, accepted>>

\* The store counts the server as dead, which excuses what it has not saved.
Expire(s) ==
    /\ heartbeat[s] = "lapsed"
    /\ heartbeat' = [heartbeat EXCEPT ![s] = "expired"]
    /\ ExcuseUnsaved(s)
    /\ call' = [call EXCEPT ![s].excused = call[s].edit # 0]
    /\ UNCHANGED <<row, server, tick, handle, save, used, accepted>>

\* The server loses its memory. Its claim stands until its heartbeat expires.
Crash(s) ==
    /\ server[s].up /\ used.crashes < MaxCrashes
    /\ used' = [used EXCEPT !.crashes = @ + 1]
    /\ server' = [server EXCEPT ![s] = Down]
    /\ heartbeat' = [heartbeat EXCEPT ![s] = IF @ = "fresh" THEN "lapsed" ELSE @]
    /\ tick' = [tick EXCEPT ![s] = TickAt("renew")]
    /\ handle' = [h \in Handles |-> IF handle[h].owner = s THEN Blank(Nobody) ELSE handle[h]]
    /\ save' = [h \in Handles |-> IF handle[h].owner = s THEN NoSave ELSE save[h]]
    /\ End(s)
    /\ ExcuseUnsaved(s)
    /\ UNCHANGED <<row, accepted>>

-----------------------------------------------------------------------------

Serve(s) ==
    StartEdit(s) \/ StartRead(s) \/ FindHandle(s) \/ Load(s) \/ Retry(s) \/ Reject(s) \/ Edit(s) \/ Read(s)

Tick(s) ==
    \/ TickRenew(s) \/ TickLetGo(s) \/ TickReadLoaded(s) \/ TickReadHeld(s)
    \/ TickRelease(s) \/ TickDrop(s) \/ TickDiscover(s)

Save(h) == SaveTake(h) \/ SaveWrite(h) \/ SaveFenced(h) \/ SaveFail(h) \/ SaveRelease(h) \/ SaveDrop(h)

Next ==
    \/ \E s \in Servers : Serve(s) \/ Tick(s) \/ Boot(s) \/ Lapse(s) \/ Expire(s) \/ Crash(s)
    \/ \E h \in Handles : Save(h) \/ Unload(h)

Spec == Init /\ [][Next]_vars

EpochInBounds == row.epoch <= MaxEpoch

\* No stale copy overwrites an edit that the store has accepted.
StoredEditsStay == accepted \subseteq Stored

HoldsClaim(h) == row.holder = handle[h].owner /\ row.epoch = handle[h].token

\* An edit reported as done is stored, or is in a copy that can still save it. Otherwise it is lost.
AckedEditsStay ==
    \A edit \in promised : edit \in Stored \/ \E h \in Handles : edit \in handle[h].edits /\ HoldsClaim(h)

=============================================================================
