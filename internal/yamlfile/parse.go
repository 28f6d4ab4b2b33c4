package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
)

// document is a parsed file.
type document struct {
	root    ast.Node // nil if the file is empty
	aliases map[*ast.AliasNode]ast.Node
}

// idleTabs matches lines that YAML allows but the parser refuses: tabs before
// nothing, or before a comment.
var idleTabs = regexp.MustCompile(`(?m)^( *\t[ \t]*|\t[ \t]*#.*)$`)

func parse(name, text string) (document, error) {
	text = idleTabs.ReplaceAllString(text, "")
	if err := checkLines(name, text); err != nil {
		return document{}, err
	}
	tokens := lexer.Tokenize(text)
	if err := checkShape(name, tokens); err != nil {
		return document{}, err
	}
	// Duplicates are left to the decoder, which can say where both are.
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return document{}, explainSyntax(name, text, err)
	}
	doc := document{aliases: map[*ast.AliasNode]ast.Node{}}
	for _, part := range file.Docs {
		if part.Body == nil || part.Body.Type() == ast.DirectiveType {
			continue
		}
		if doc.root != nil {
			return document{}, errorAt(name, lineOf(part.Body), "a second document starts here; remove the --- above it")
		}
		doc.root = part.Body
		ast.Walk(linker{doc.aliases, map[string]ast.Node{}}, doc.root)
	}
	return doc, nil
}

// resolve returns the value behind anchors, aliases and tags, or nil for none.
func (doc document) resolve(node ast.Node) (ast.Node, error) {
	switch node := node.(type) {
	case *ast.NullNode:
		return nil, nil
	case *ast.AnchorNode:
		return doc.resolve(node.Value)
	case *ast.TagNode:
		if !strings.HasPrefix(node.Start.Value, "!!") {
			return nil, errors.New("YAML reads a leading ! as a tag; put the value in quotes")
		}
		return doc.resolve(node.Value)
	case *ast.AliasNode:
		value, anchored := doc.aliases[node]
		if !anchored {
			return nil, errors.New("YAML reads a leading * as an alias, but no such anchor comes before it; put the value in quotes")
		}
		return doc.resolve(value)
	}
	return node, nil
}

// linker leads each alias to the last anchor of its name that ends before it,
// so an alias can never lead back to itself.
type linker struct {
	aliases map[*ast.AliasNode]ast.Node
	anchors map[string]ast.Node
}

func (l linker) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		ast.Walk(l, node.Value)
		l.anchors[node.Name.GetToken().Value] = node.Value
		return nil
	case *ast.AliasNode:
		if value, ok := l.anchors[node.Value.GetToken().Value]; ok {
			l.aliases[node] = value
		}
	}
	return l
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

// syntaxHints recognise the usual slips by the look of the line at fault.
var syntaxHints = []struct {
	line *regexp.Regexp
	fix  string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`^[ -]*(\w+:)?[\x{A0}\x{3000}]`), "replace the wide or non-breaking spaces on this line with plain ones"},
	{regexp.MustCompile(`[:,\[-] *[“‘]`), `replace the curly quotes on this line with straight ones (")`},
	{regexp.MustCompile("^```"), "remove the ``` lines around the text"},
	{regexp.MustCompile(`^[\s-]*\w+：`), `follow the key with ": ", not a full-width colon`},
	{regexp.MustCompile(`[\[{](.*[:,])?\s*\$\{`), `inside { } or [ ], put "${NAME}" in quotes`},
	{regexp.MustCompile(`^\s*\w+:\S`), "put a space after the colon"},
	{regexp.MustCompile(`^\s*\w+\s*=`), `write "key: value", not "key = value"`},
	{regexp.MustCompile(`: +".*\\`), `a backslash is special in double quotes; use single quotes`},
	{regexp.MustCompile("[:,\\[-] *[@`]"), "put a value that starts with @ or ` in quotes"},
	{regexp.MustCompile(`^[\s-]*\w+: +[^\s"'{\[].*:( |$)`), `put a value that contains ": " in quotes`},
}

func explainSyntax(name, text string, err error) error {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok || syntax.GetToken() == nil {
		// The parser's full message shows the source, secrets included.
		return fmt.Errorf("%s: not valid YAML; check its indentation, quotes and brackets", name)
	}
	lines := strings.Split(text, "\n")
	line := min(max(1, syntax.GetToken().Position.Line), len(lines))
	for _, hint := range syntaxHints {
		if hint.line.MatchString(lines[line-1]) {
			return errorAt(name, line, "not valid YAML: %s", hint.fix)
		}
	}
	return errorAt(name, line, "not valid YAML (%s); check the indentation, quotes and brackets around this line",
		strings.Join(strings.Fields(syntax.GetMessage()), " "))
}
