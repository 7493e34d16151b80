package ir

// Op is the kind of an expression. Operands are in Args, in source order, unless noted.
type Op uint8

// Names and definitions.
const (
	Literal   Op = iota // Value
	VarRef              // Var
	LocalRef            // Local, of arity zero
	Call                // Def(Args...)
	CallLocal           // Local(Args...), for an operator parameter
	Operator            // Def as an argument: a lambda or a named operator
	Let                 // LET Defs IN Args[0]

	And // any number of operands
	Or  // any number of operands
	Not
	Implies
	Equiv
	If     // condition, then, else
	Case   // condition, result, ..., and an odd last operand for OTHER
	Exists // Bounds, body
	Forall // Bounds, body
	Choose // one Bound, predicate
	Equal
	NotEqual

	SetOf
	SetFilter // one Bound, predicate
	SetMap    // Bounds, element
	In
	NotIn
	Subseteq
	Union
	Intersect
	Difference
	PowerSet
	BigUnion
	Product     // two or more factors
	FunctionSet // domain, range
	RecordSet   // Value is the set of field names; Args follow its order
	SeqSet
	Range
	NatSet
	IntSet
	StringSet
	Cardinality
	IsFiniteSet

	Function // Bounds, body; with several Bounds the keys are tuples
	Record   // Value is the set of field names; Args follow its order
	Tuple
	Apply // function, key; r.f has a Literal key and f[a, b] a Tuple
	Domain
	Except    // function, keys of the path..., new value; Local is @. Several updates nest.
	Singleton // key :> value
	Merge     // f @@ g

	Len
	Head
	Tail
	Append
	Concat
	SubSeq
	SelectSeq // sequence, test (an Operator, or a LocalRef to an operator parameter)
	FoldSet   // op, base, set: op(element, accumulated) over the elements in ascending order
	FoldSeq   // op, base, sequence: op(accumulated, element) from the left

	Add
	Subtract
	Multiply
	Divide
	Modulo
	Power
	Negate
	Less
	LessEqual
	Greater
	GreaterEqual

	Native      // Name(Args...): a pure function of values, such as ToString
	Assert      // condition, message
	Print       // output, result; both are printed unless Name is PrintTName
	SearchLevel // TLCGet("level"), a state-level expression
	Unsupported // evaluating it is an unsupported-feature error; Name describes the feature
	Catch       // message, operand: TRUE if evaluating the operand is an error

	// These have Effects. Except for Seeded, each is the library operator Name(Args...).
	Input          // a constant from outside the spec
	Seeded         // the constant Args[0], whose random choices depend only on the seed and on Name
	Random         // RandomElement and the operators of Randomization
	Register       // TLCSet, and TLCGet of a register
	SearchValue    // Trace, and TLCGet of a statistic
	AnyKey         // TLCGet of a computed key
	CounterExample // of the search that a postcondition follows
	External       // an operator that writes a file or runs a command

	Prime
	Unchanged
	Enabled // in an instance, Defs define the instance's variables that are mapped to expressions
	Compose // A \cdot B
	// MappedVariable is the variable Var of an instance, which is mapped to Args[0]. It equals Args[0] in every state
	// except the next state of an Enabled that lists it.
	MappedVariable

	// [A]_v is Or(A, Unchanged v) and <<A>>_v is And(A, Not Unchanged v); both set Name to Subscripted.
	Always
	Eventually
	LeadsTo
	WeakFair   // subscript, action; Defs as for Enabled
	StrongFair // subscript, action
)

// Subscripted is the Name of the expressions that [A]_v and <<A>>_v become.
const Subscripted = "_"

// LambdaName is the Name of the Def of a LAMBDA.
const LambdaName = "LAMBDA"

// PrintTName is the Name of the Print that PrintT becomes.
const PrintTName = "PrintT"

// IsIntegerName is the Name of the Native that tests whether its operand is an integer.
const IsIntegerName = "IsInteger"
