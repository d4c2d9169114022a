package task

import (
	"errors"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// Expr is a condition in the expr language, compiled when its file is read. It
// sees only its [Facts]: no file, network or clock.
type Expr struct {
	source  string
	program *vm.Program
}

// Facts are what an expression can read of a run.
type Facts struct {
	Input   string            `expr:"input"`
	Answer  string            `expr:"answer"`
	Answers []string          `expr:"answers"`
	Calls   []CallFact        `expr:"calls"`
	Files   map[string]string `expr:"files"`
	World   any               `expr:"world"`
}

// CallFact is a tool call as an expression sees it. A result that is JSON is decoded.
type CallFact struct {
	Tool   string `expr:"tool"`
	Args   any    `expr:"args"`
	Result any    `expr:"result"`
	OK     bool   `expr:"ok"`
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (e *Expr) UnmarshalText(text []byte) error {
	program, err := expr.Compile(string(text), expr.Env(Facts{}), expr.AsBool(), expr.DisableBuiltin("now"))
	*e = Expr{string(text), program}
	return firstLine(err)
}

// MarshalText implements [encoding.TextMarshaler].
func (e *Expr) MarshalText() ([]byte, error) { return []byte(e.source), nil }

func (e *Expr) String() string { return strings.TrimSpace(e.source) }

// Reads reports whether the expression uses the fact of that name.
func (e *Expr) Reads(name string) bool {
	finder := identifierFinder{name: name}
	node := e.program.Node()
	ast.Walk(&node, &finder)
	return finder.found
}

// Holds evaluates the expression.
func (e *Expr) Holds(facts Facts) (bool, error) {
	value, err := expr.Run(e.program, facts)
	return value == true, firstLine(err)
}

type identifierFinder struct {
	name  string
	found bool
}

func (f *identifierFinder) Visit(node *ast.Node) {
	if identifier, ok := (*node).(*ast.IdentifierNode); ok && identifier.Value == f.name {
		f.found = true
	}
}

// firstLine drops the drawing of the source that expr adds to its errors.
func firstLine(err error) error {
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(line)
}
