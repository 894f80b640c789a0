package contestant

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Gopls is the Go language server, with its references standing in for callers.
type Gopls struct{ Binary string }

// Name implements Server.
func (Gopls) Name() string { return GoplsName }

// Reads implements Server.
func (Gopls) Reads(language sample.Language) bool { return language == sample.Go }

// Prepare implements Preparer. gopls reads a copy of the standard library only as the
// src folder of its GOROOT, and only with the packages that the library vendors.
func (Gopls) Prepare(sandbox work.Sandbox) error {
	if !holdsStandardLibrary(sandbox) {
		return nil
	}
	for _, name := range []string{"VERSION", "go.env", "bin", "lib", "pkg"} {
		if err := os.Symlink(filepath.Join(sandbox.Go.GOROOT, name), filepath.Join(sandbox.Checkout, "..", name)); err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(sandbox.Checkout, "vendor"), os.DirFS(filepath.Join(sandbox.Go.GOROOT, "src", "vendor")))
}

// Serve implements Server.
func (g Gopls) Serve(sandbox work.Sandbox) process.Command { return g.command(sandbox, "mcp") }

// ServeLSP is the command that an editor launches. Those of one sandbox share a daemon.
func (g Gopls) ServeLSP(sandbox work.Sandbox) process.Command {
	return g.command(sandbox, "-remote=auto", "serve")
}

// IndexPath implements Server.
func (Gopls) IndexPath(sandbox work.Sandbox) string {
	return filepath.Join(sandbox.Home, ".cache", "gopls")
}

// Lookup implements Server. Its rows have no line, so only those with the name count.
func (Gopls) Lookup(sandbox work.Sandbox, d sample.Definition) Request {
	rows := regexp.MustCompile(`[\t.](?i:` + d.Name + `) \(\w+ in .` + regexp.QuoteMeta(sandbox.Checkout) + `/(.+)().\)`)
	return Request{mcp.Call{Tool: "go_search", Arguments: mcp.Object{"query": d.Name}}, func(text string) []sample.Site {
		return sitesIn(rows, text)
	}}
}

// Callers implements Server.
func (Gopls) Callers(sandbox work.Sandbox, d sample.Definition) Request {
	rows := regexp.MustCompile(`in the file: ` + regexp.QuoteMeta(sandbox.Checkout) + `/(.+)\n.*? on line (\d+)`)
	arguments := mcp.Object{"file": filepath.Join(sandbox.Checkout, d.Path), "symbol": d.Qualified()}
	return Request{mcp.Call{Tool: "go_symbol_references", Arguments: arguments}, func(text string) []sample.Site {
		sites := sitesIn(rows, text)
		for i := range sites {
			sites[i].Line++ // gopls counts from 0.
		}
		return sites
	}}
}

// AllCallers implements Server. gopls has no pages.
func (g Gopls) AllCallers(sandbox work.Sandbox, d sample.Definition) Request {
	return g.Callers(sandbox, d)
}

func (g Gopls) command(sandbox work.Sandbox, args ...string) process.Command {
	if holdsStandardLibrary(sandbox) {
		sandbox.Go.GOROOT = filepath.Dir(sandbox.Checkout)
	}
	// The daemon's socket is in XDG_RUNTIME_DIR.
	return sandbox.Command(append([]string{g.Binary}, args...), "XDG_RUNTIME_DIR="+sandbox.Home)
}

func holdsStandardLibrary(sandbox work.Sandbox) bool {
	return sample.ModulePath(os.DirFS(sandbox.Checkout)) == "std"
}
