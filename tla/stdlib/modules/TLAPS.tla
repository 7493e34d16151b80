---- MODULE TLAPS ----
\* These names choose provers. They are used only in proofs, which are not checked.
CONSTANTS AllIsa, AllIsaT(_), AllProvers, AllProversT(_), AllSMT, AllSMTT(_), Auto, AutoBlast, AutoUSE, Blast, CVC3,
    CVC3T(_), CVC4, CVC4T(_), ENABLEDaxioms, ExpandCdot, ExpandENABLED, Force, Isa, IsaM(_), IsaMT(_, _), IsaT(_),
    IsaWithSetExtensionality, LS4, LS4T(_), Lambdify, LevelComparison, PTL, PropositionalTemporalLogic, SMT,
    SMTT(_), SimpleArithmetic, Simplification, SimplifyAndSolve, SlowAuto, SlowBlast, SlowForce, SlowSimplification,
    SlowSimplifyAndSolve, SlowZenon, SlowerAuto, SlowerBlast, SlowerForce, SlowerSimplification,
    SlowerSimplifyAndSolve, SlowerZenon, SlowestAuto, SlowestBlast, SlowestForce, SlowestSimplification,
    SlowestSimplifyAndSolve, SlowestZenon, Spass, SpassT(_), Trivial, VerySlowZenon, Yices, YicesT(_), Z3, Z3T(_),
    Zenon, ZenonT(_), Zipper, ZipperT(_), veriT, veriTT(_)

\* Named theorems.
CONSTANTS SetExtensionality, NoSetContainsEverything
====
