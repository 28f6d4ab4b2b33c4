package promises_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/convene/convene/internal/promises"
)

const module = "github.com/convene/convene/"

func TestPromisedGoNames(t *testing.T) {
	// The test cache cannot see what go list reads, but it can see this.
	if err := readSources("../.."); err != nil {
		t.Fatal(err)
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		module+"adapters/...", module+"bot/...", module+"collab/...", module+"persistence/...")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var lines []string
	for path := range compiled {
		if !strings.HasPrefix(path, module) || slices.Contains(strings.Split(path, "/"), "internal") {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range exported(pkg) {
			lines = append(lines, strings.TrimPrefix(path, module)+": "+line)
		}
	}
	promises.Keep(t, "go", lines)
}

func readSources(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := folder + "/" + entry.Name(); {
		case err != nil || entry.Name() == "internal" || strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			err = readSources(path)
		case strings.HasSuffix(path, ".go"):
			_, err = os.Stat(path)
		}
	}
	return err
}

// exported has a line for each thing that could be added without harm. So a
// struct's fields have one each, while an interface's methods share one.
func exported(pkg *types.Package) (lines []string) {
	name := func(t types.Type) string {
		return types.TypeString(unnamed(t), func(other *types.Package) string {
			if other == pkg {
				return ""
			}
			return other.Name()
		})
	}
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, id := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(id)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			add("const %s %s = %s", id, name(object.Type()), object.Val())
		case *types.Var:
			add("var %s %s", id, name(object.Type()))
		case *types.Func:
			add("func %s%s", id, strings.TrimPrefix(name(object.Type()), "func"))
		case *types.TypeName:
			if fields, ok := object.Type().Underlying().(*types.Struct); ok {
				add("type %s struct", id)
				for field := range fields.Fields() {
					if field.Exported() {
						add("field %s.%s %s", id, field.Name(), name(field.Type()))
					}
				}
			} else {
				add("type %s %s", id, name(object.Type().Underlying()))
			}
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				// What an exported embedded field brings is listed under its own type.
				fields, _ := object.Type().Underlying().(*types.Struct)
				if path := method.Index(); method.Obj().Exported() && (len(path) == 1 || !fields.Field(path[0]).Exported()) {
					add("method %s.%s%s", id, method.Obj().Name(), strings.TrimPrefix(name(method.Type()), "func"))
				}
			}
		}
	}
	return lines
}

// unnamed drops the names of parameters, which no caller depends on.
func unnamed(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Signature:
		if t.TypeParams().Len() > 0 {
			return t
		}
		bare := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
			}
			return types.NewTuple(vars...)
		}
		return types.NewSignatureType(nil, nil, nil, bare(t.Params()), bare(t.Results()), t.Variadic())
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, m.Pkg(), m.Name(), unnamed(m.Type()).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil)
	}
	return t
}
