package stdlib

import "bmc/tla/ir"

// Primitive is an operator that has no TLA+ definition: a call of it resolves to an ir.Op.
type Primitive struct {
	Op ir.Op
	// Arities has the number of arguments of each parameter.
	Arities []int
	// Name and Level are those of a Native or an Unsupported expression.
	Name  string
	Level ir.Level
	// IsVariadic marks an infix operator that takes all the operands of `a op b op c` in one node.
	IsVariadic bool
}

func newPrimitive(op ir.Op, arity int) Primitive {
	return Primitive{Op: op, Arities: make([]int, arity)}
}

func newVariadic(op ir.Op) Primitive {
	return Primitive{Op: op, Arities: []int{0, 0}, IsVariadic: true}
}

func newNative(name string, arity int) Primitive { return newNamed(ir.Native, name, arity) }

func newNamed(op ir.Op, name string, arity int) Primitive {
	return Primitive{Op: op, Arities: make([]int, arity), Name: name}
}

func newUnsupported(name string, arities ...int) Primitive {
	return Primitive{Op: ir.Unsupported, Arities: arities, Name: name}
}

var language = map[string]Primitive{
	"TRUE": newPrimitive(ir.Literal, 0), "FALSE": newPrimitive(ir.Literal, 0), "BOOLEAN": newPrimitive(ir.Literal, 0), "STRING": newPrimitive(ir.StringSet, 0),
	`/\`: newVariadic(ir.And), `\/`: newVariadic(ir.Or), "~": newPrimitive(ir.Not, 1), "=>": newPrimitive(ir.Implies, 2), "<=>": newPrimitive(ir.Equiv, 2),
	"=": newPrimitive(ir.Equal, 2), "#": newPrimitive(ir.NotEqual, 2),
	`\in`: newPrimitive(ir.In, 2), `\notin`: newPrimitive(ir.NotIn, 2), `\subseteq`: newPrimitive(ir.Subseteq, 2),
	`\cup`: newPrimitive(ir.Union, 2), `\cap`: newPrimitive(ir.Intersect, 2), `\`: newPrimitive(ir.Difference, 2), `\X`: newVariadic(ir.Product),
	"SUBSET": newPrimitive(ir.PowerSet, 1), "UNION": newPrimitive(ir.BigUnion, 1), "DOMAIN": newPrimitive(ir.Domain, 1),
	"'": newPrimitive(ir.Prime, 1), "UNCHANGED": newPrimitive(ir.Unchanged, 1), "ENABLED": newPrimitive(ir.Enabled, 1), `\cdot`: newPrimitive(ir.Compose, 2),
	"[]": newPrimitive(ir.Always, 1), "<>": newPrimitive(ir.Eventually, 1), "~>": newPrimitive(ir.LeadsTo, 2),
	"-+->": {Op: ir.Unsupported, Arities: []int{0, 0}, Name: "-+->", Level: ir.TemporalLevel},
}

var library = map[string]Primitive{
	"Nat": newPrimitive(ir.NatSet, 0), "ℕ": newPrimitive(ir.NatSet, 0), "Int": newPrimitive(ir.IntSet, 0), "ℤ": newPrimitive(ir.IntSet, 0),
	"+": newPrimitive(ir.Add, 2), "-": newPrimitive(ir.Subtract, 2), "*": newPrimitive(ir.Multiply, 2), "^": newPrimitive(ir.Power, 2),
	`\div`: newPrimitive(ir.Divide, 2), "%": newPrimitive(ir.Modulo, 2), "-.": newPrimitive(ir.Negate, 1), "..": newPrimitive(ir.Range, 2),
	"<": newPrimitive(ir.Less, 2), "<=": newPrimitive(ir.LessEqual, 2), ">": newPrimitive(ir.Greater, 2), ">=": newPrimitive(ir.GreaterEqual, 2),
	"Seq": newPrimitive(ir.SeqSet, 1), "Len": newPrimitive(ir.Len, 1), "Head": newPrimitive(ir.Head, 1), "Tail": newPrimitive(ir.Tail, 1),
	"Append": newPrimitive(ir.Append, 2), `\o`: newPrimitive(ir.Concat, 2), "SubSeq": newPrimitive(ir.SubSeq, 3),
	"SelectSeq":   {Op: ir.SelectSeq, Arities: []int{0, 1}},
	"FoldSet":     {Op: ir.FoldSet, Arities: []int{2, 0, 0}},
	"FoldLeft":    {Op: ir.FoldSeq, Arities: []int{2, 0, 0}},
	"Cardinality": newPrimitive(ir.Cardinality, 1), "IsFiniteSet": newPrimitive(ir.IsFiniteSet, 1),
	":>": newPrimitive(ir.Singleton, 2), "@@": newPrimitive(ir.Merge, 2),
	"Assert": newPrimitive(ir.Assert, 2), "Print": newPrimitive(ir.Print, 2), "PrintT": newPrimitive(ir.Print, 1),
	"ToString": newNative("ToString", 1), "Permutations": newNative("Permutations", 1),
	"DotDiGraph": newUnsupported("DotDiGraph", 0, 1, 1),
	"&":          newNative("BitAnd", 2), "|": newNative("BitOr", 2), "^^": newNative("BitXor", 2), "Not": newNative("BitNot", 1),
	// Require(condition, message) is TRUE or an evaluation error. It checks the domain of a library operator.
	"Require": newNative("Require", 2),
	// IsInteger(v) is v \in Int, except that it is FALSE, and not an error, for a value of another kind.
	"IsInteger":         newNative(ir.IsIntegerName, 1),
	"DeferInSimulation": newUnsupported("TLCDefer in a simulation"), "AskForSuccessor": newUnsupported("the prompt of PickSuccessor"),
}

// namedArities has, for each ir.Op that selects its operator by name, the arities of those operators.
var namedArities = map[ir.Op]map[string]int{
	ir.Native: {"ToJson": 1, "ToJsonArray": 1, "ToJsonObject": 1, "TLCFP": 1, "SVGElemToString": 1, "NodeOfRingNetwork": 5},
	ir.Catch:  {"AssertError": 2},
	ir.Input: {
		"IOEnv": 0, "JavaTime": 0, "JsonDeserialize": 1, "ndJsonDeserialize": 1, "CSVRead": 3, "Deserialize": 2,
		"TLCModelValue": 1, // symmetry detection cannot see the model values that it makes
	},
	ir.Random:         {"RandomElement": 1, "RandomSubset": 2, "RandomSetOfSubsets": 3},
	ir.Register:       {"TLCSet": 2, "TLCGetOrDefault": 2},
	ir.SearchValue:    {"Trace": 0},
	ir.AnyKey:         {"TLCGet": 1},
	ir.CounterExample: {"CounterExample": 0},
	ir.External: {
		"JsonSerialize": 2, "ndJsonSerialize": 2, "CSVWrite": 3, "CSVWriteRecord": 4, "CSVRecords": 1, "Serialize": 3,
		"IOExec": 1, "IOEnvExec": 2, "IOExecTemplate": 2, "IOEnvExecTemplate": 3,
	},
}

// LookupLanguage finds an operator of TLA+ itself, which needs no module.
func LookupLanguage(name string) (Primitive, bool) {
	found, ok := language[name]
	return found, ok
}

// LookupLibrary finds a primitive of the built-in modules, all of which can use it without importing it.
func LookupLibrary(name string) (Primitive, bool) {
	for op, arities := range namedArities {
		if arity, ok := arities[name]; ok {
			return newNamed(op, name, arity), true
		}
	}
	found, ok := library[name]
	return found, ok
}

// LookupDeclared returns the primitive for a CONSTANT in a built-in module, or an Unsupported one if none has that
// name.
func LookupDeclared(name string, arity int) Primitive {
	if found, ok := LookupLibrary(name); ok {
		return found
	}
	return newUnsupported(name, make([]int, arity)...)
}
