---- MODULE Lease ----
(* A lease server with a register. A client may still write after its lease has expired, *)
(* so the register rejects a token that is older than one that it has accepted.          *)
EXTENDS Naturals
CONSTANT Clients
VARIABLES holder,  \* the client that has the lease, or ""
          issued,  \* the last token that the server issued
          token,   \* the token of each client, which only that client knows
          fence,   \* the token of the last accepted write
          writer   \* the client of that write

Init == holder = "" /\ issued = 0 /\ token = [c \in Clients |-> 0] /\ fence = 0 /\ writer = ""

Acquire(c) == /\ holder = ""
              /\ holder' = c
              /\ issued' = issued + 1
              /\ token' = [token EXCEPT ![c] = issued + 1]
              /\ UNCHANGED <<fence, writer>>

Expire == holder # "" /\ holder' = "" /\ UNCHANGED <<issued, token, fence, writer>>

Write(c) == /\ token[c] > 0
            /\ IF token[c] >= fence THEN fence' = token[c] /\ writer' = c
                                    ELSE UNCHANGED <<fence, writer>>
            /\ UNCHANGED <<holder, issued, token>>

Next == Expire \/ \E c \in Clients : Acquire(c) \/ Write(c)

NoStaleWrite == [][fence' >= fence]_fence
====
