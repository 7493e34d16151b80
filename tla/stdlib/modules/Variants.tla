---- MODULE Variants ----
\* Apalache's tagged values, as TLC has them: a function from the one tag to its content.

UNIT == "U_OF_UNIT"
Variant(tag, content) == tag :> content
VariantTag(variant) == CHOOSE tag \in DOMAIN variant : TRUE
VariantGetUnsafe(tag, variant) == variant[tag]
VariantGetOrElse(tag, variant, default) == IF tag \notin DOMAIN variant THEN default ELSE variant[tag]
VariantFilter(tag, variants) == UNION {IF tag \in DOMAIN variant THEN {variant[tag]} ELSE {} : variant \in variants}
====
