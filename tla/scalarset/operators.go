package scalarset

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// inferOperator returns the sort of x, whose operands are values of the sorts args.
func (in *inference) inferOperator(x *ir.Expr, args []*sort) *sort {
	switch x.Op {
	case ir.Let, ir.Prime, ir.MappedVariable:
		return args[0]
	case ir.If, ir.Case:
		result := &sort{}
		for i, arg := range args {
			if i%2 == 1 || i == len(args)-1 {
				unify(result, arg)
			}
		}
		return result
	case ir.And, ir.Or, ir.Not, ir.Implies, ir.Equiv, ir.Unchanged, ir.Enabled, ir.Compose, ir.Always, ir.Eventually, ir.LeadsTo,
		ir.WeakFair, ir.StrongFair, ir.Assert, ir.Cardinality, ir.IsFiniteSet, ir.SearchLevel:
	case ir.Equal, ir.NotEqual, ir.Subseteq:
		unify(args[0], args[1])
	case ir.In, ir.NotIn:
		unify(args[0], args[1].getElement())
	case ir.Add, ir.Subtract, ir.Multiply, ir.Divide, ir.Modulo, ir.Power, ir.Negate, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		for _, arg := range args {
			arg.markOrdinary()
		}
	case ir.Len:
		args[0].getItem()
	default:
		return in.inferCollection(x, args)
	}
	return newOrdinary()
}

// inferCollection is inferOperator for the operators on sets and functions, and for those that it does not know.
func (in *inference) inferCollection(x *ir.Expr, args []*sort) *sort {
	result := &sort{}
	switch x.Op {
	case ir.SetOf:
		element := result.getElement()
		for _, arg := range args {
			unify(element, arg)
		}
	case ir.Union, ir.Intersect, ir.Difference, ir.Merge:
		return unify(args[0], args[1])
	case ir.PowerSet:
		return newSetOf(newSetOf(args[0].getElement()))
	case ir.BigUnion:
		return newSetOf(args[0].getElement().getElement())
	case ir.NatSet, ir.IntSet, ir.StringSet:
		return newSetOf(newOrdinary())
	case ir.FunctionSet:
		return newSetOf(&sort{key: args[0].getElement(), value: args[1].getElement()})
	case ir.SeqSet:
		unify(result.getElement().getItem(), args[0].getElement())
	case ir.Product, ir.RecordSet:
		for i, arg := range args {
			unify(result.getElement().getField(in.getFieldKey(x, i)), arg.getElement())
		}
	case ir.Tuple, ir.Record:
		result.getKey() // so that <<>> is a function
		for i, arg := range args {
			unify(result.getField(in.getFieldKey(x, i)), arg)
		}
	case ir.Domain:
		return newSetOf(args[0].getKey())
	case ir.Singleton:
		return &sort{key: args[0], value: args[1]}
	case ir.Head:
		return args[0].getItem()
	case ir.Append:
		unify(args[0].getItem(), args[1])
		return args[0]
	case ir.Concat:
		args[0].getItem()
		return unify(args[0], args[1])
	case ir.Tail, ir.SubSeq:
		args[0].getItem()
		for _, index := range args[1:] {
			index.markOrdinary()
		}
		return args[0]
	default:
		in.escaping = append(append(in.escaping, result), args...)
	}
	return result
}

// getFieldKey returns the field name or the index that corresponds to operand i of x.
func (in *inference) getFieldKey(x *ir.Expr, i int) value.Value {
	if x.Op == ir.Record || x.Op == ir.RecordSet {
		return in.store.Elems(x.Value)[i]
	}
	return value.Int(int64(i + 1))
}
