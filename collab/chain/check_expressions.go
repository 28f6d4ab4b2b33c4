package chain

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// instruction lets braces be, unless they were plainly meant to hold a variable.
func (c *checker) instruction(path, text string, visible scope) {
	for _, braced := range braces.FindAllString(text, -1) {
		if blank := blanks.FindStringSubmatch(braced); blank != nil {
			c.variable(path, blank[1], visible)
		} else if slices.ContainsFunc(visible.paths(), func(name string) bool { return strings.Contains(braced, name) }) {
			c.report(path, "%s must hold just a variable's name; expressions belong in when and until", braced)
		}
	}
}

func (c *checker) variable(path, name string, visible scope) {
	if _, ok := visible[name]; ok {
		return
	}
	owner, _, _ := strings.Cut(name, ".")
	if _, seen := visible[owner+"."+doneVar]; !seen && c.Index(owner) >= 0 {
		c.report(path, "%s is not known yet: this step does not come after %q", name, owner)
	} else {
		c.unknown(path, "variable", name, visible.paths())
	}
}

// condition names the variable at fault where it can, which the engine does not.
func (c *checker) condition(path, condition string, visible scope) {
	_, err := visible.compile(condition)
	found := len(c.problems)
	if tree, syntaxErr := parser.Parse(condition); syntaxErr == nil {
		ast.Walk(&tree.Node, visitor(func(node ast.Node) {
			if name, ok := pathOf(node); ok && err != nil {
				c.variable(path, name, visible)
			} else if comparison, ok := node.(*ast.BinaryNode); ok {
				c.choice(path, comparison, visible)
			}
		}))
	}
	if err != nil && len(c.problems) == found {
		c.report(path, "bad expression: %v", err)
	}
}

// choice catches a comparison that could never hold. Any field can be empty,
// as it is when its step gave nothing.
func (c *checker) choice(path string, comparison *ast.BinaryNode, visible scope) {
	name, _ := pathOf(comparison.Left)
	text, isText := comparison.Right.(*ast.StringNode)
	equality := comparison.Operator == "==" || comparison.Operator == "!="
	if choices := visible[name].Choices; equality && isText && text.Value != "" && len(choices) > 0 && !slices.Contains(choices, text.Value) {
		c.unknown(path, "choice", text.Value, choices)
	}
}

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

func pathOf(node ast.Node) (path string, ok bool) {
	if member, ok := node.(*ast.MemberNode); ok {
		owner, named := member.Node.(*ast.IdentifierNode)
		if property, plain := member.Property.(*ast.StringNode); named && plain {
			return owner.Value + "." + property.Value, true
		}
	}
	return "", false
}

func isIdentifier(name string) bool {
	return utf8.RuneCountInString(name) <= 32 && identifier.MatchString(name)
}
