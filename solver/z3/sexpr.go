package z3

import (
	"bufio"
	"errors"
	"math/big"
	"strings"
	"unicode"
)

// Limits on a response, far above what Z3 returns for the commands of this package.
const (
	maxNesting = 1000
	maxAtom    = 1 << 16
)

var errMalformed = errors.New("sent a response that cannot be parsed")

// expression is an S-expression: an atom, or else a list.
type expression struct {
	atom  string
	items []expression
}

func (e expression) String() string {
	if e.atom != "" {
		return e.atom
	}
	parts := make([]string, len(e.items))
	for i, item := range e.items {
		parts[i] = item.String()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// parseValue returns the integer that e denotes, or 0 or 1 for a Boolean.
func (e expression) parseValue() (*big.Int, bool) {
	switch {
	case e.atom == "true":
		return big.NewInt(1), true
	case e.atom == "false":
		return big.NewInt(0), true
	case len(e.items) == 2 && e.items[0].atom == "-":
		return new(big.Int).SetString("-"+e.items[1].atom, 10)
	}
	return new(big.Int).SetString(e.atom, 10)
}

func read(r *bufio.Reader, depth int) (e expression, err error) {
	first, err := peek(r)
	switch {
	case err != nil:
		return e, err
	case first == ')' || depth > maxNesting:
		return e, errMalformed
	case first != '(':
		return readAtom(r)
	}
	_, err = r.Discard(1)
	for err == nil {
		first, err = peek(r)
		if err != nil {
			break
		}
		if first == ')' {
			_, err = r.Discard(1)
			break
		}
		var item expression
		item, err = read(r, depth+1)
		e.items = append(e.items, item)
	}
	return e, err
}

// peek skips white space, and returns the next byte without consuming it.
func peek(r *bufio.Reader) (byte, error) {
	for {
		b, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		if !unicode.IsSpace(rune(b)) {
			return b, r.UnreadByte()
		}
	}
}

func readAtom(r *bufio.Reader) (expression, error) {
	var atom []byte
	for quoted := false; len(atom) < maxAtom; {
		b, err := r.ReadByte()
		if err != nil {
			return expression{}, err
		}
		if !quoted && (b == '(' || b == ')' || unicode.IsSpace(rune(b))) {
			return expression{atom: string(atom)}, r.UnreadByte()
		}
		quoted = quoted != (b == '"')
		atom = append(atom, b)
	}
	return expression{}, errMalformed
}
