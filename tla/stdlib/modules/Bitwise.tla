---- MODULE Bitwise ----
CONSTANTS _&_, _|_, _^^_, Not(_)

shiftR(n, places) == n \div 2^places
====
