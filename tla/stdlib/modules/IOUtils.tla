---- MODULE IOUtils ----
CONSTANTS IOSerialize(_, _, _), IODeserialize(_, _), Serialize(_, _, _), Deserialize(_, _)
CONSTANTS IOExec(_), IOEnvExec(_, _), IOExecTemplate(_, _), IOEnvExecTemplate(_, _, _), IOEnv

atoi(text) ==
    LET Signed(sign) == Len(text) > 1 /\ SubSeq(text, 1, 1) = sign
        DigitAt(i) == CHOOSE digit \in 0..9 : ToString(digit) = SubSeq(text, i, i)
        first == IF Signed("-") \/ Signed("+") THEN 2 ELSE 1
        size == FoldSet(LAMBDA i, n : 10 * n + DigitAt(i), DigitAt(first), (first + 1)..Len(text))
    IN  IF Signed("-") THEN -size ELSE size

zeroPadN(n, width) == FoldSet(LAMBDA i, text : "0" \o text, ToString(n), 1..(width - Len(ToString(n))))
====
