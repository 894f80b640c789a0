package registry_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// A fixture is a registry whose clock stands still, in a folder of its own.
type fixture struct {
	*testing.T
	registry.Registry
	root   string
	owners int
}

func newFixture(t *testing.T) *fixture {
	root, err := registry.Canonical(t.TempDir())
	must(t, err)
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	return &fixture{T: t, root: root, Registry: registry.Registry{Dir: filepath.Join(root, "registry"), Now: func() time.Time { return now }}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) dir(name string) string {
	dir := filepath.Join(f.root, name)
	must(f.T, os.MkdirAll(dir, 0o700))
	return dir
}

func (f *fixture) write(path string, data []byte) {
	must(f.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(f.T, os.WriteFile(path, data, 0o600))
}

func (f *fixture) writeJSON(path string, value any) {
	data, err := json.Marshal(value)
	must(f.T, err)
	f.write(path, data)
}

func (f *fixture) git(dir string, args ...string) {
	cmd := exec.CommandContext(f.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + f.root, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (f *fixture) repo(name string) string {
	dir := f.dir(name)
	f.git(dir, "init")
	f.git(dir, "commit", "--allow-empty", "-m", "first")
	return dir
}

// fields are an instance file, with only the members that every writer must give.
type fields map[string]any

// owner writes the files of a healthy owner with these roots, changed by changes.
func (f *fixture) owner(changes fields, roots ...string) registry.Runtime {
	f.owners++
	id := "inst_" + strconv.Itoa(f.owners)
	runtime := f.dir(id)
	if given, ok := changes["runtime_root"].(string); ok {
		runtime = given
	}
	entry := fields{
		"instance_id": id, "workspace_root": "/nowhere", "runtime_root": runtime, "graph_source": filepath.Join(runtime, "index.db"),
		"pid": os.Getpid(), "bind": "127.0.0.1", "port": 1000 + f.owners, "started_at_ms": 0,
		"last_heartbeat_ms": f.Now().UnixMilli(), "mode": "read_write", "status": "running",
	}
	for name, value := range changes {
		entry[name] = value
	}
	f.writeJSON(filepath.Join(f.Dir, "instances", id+".json"), entry)
	f.writeJSON(filepath.Join(filepath.Dir(entry["graph_source"].(string)), "ingest_roots.json"), append([]string{}, roots...))
	return registry.Runtime(runtime)
}

func (f *fixture) client(dir string, own registry.Runtime) registry.Client {
	client, err := registry.NewClient(protocol.DefaultChannel, own, dir, "/no-home")
	must(f.T, err)
	return client
}

// finds asserts which owner a client in dir discovers.
func (f *fixture) finds(dir string, own, want registry.Runtime, pass protocol.Pass) registry.Found {
	f.Helper()
	found, err := f.Discover(f.client(dir, own))
	if err != nil || found.Runtime() != want || found.Pass != pass {
		f.Fatalf("from %s: found %s by %s, error %v; want %s by %s", dir, found.Runtime(), found.Pass, err, want, pass)
	}
	return found
}

// refuses asserts that a client in dir is refused, and returns the message.
func (f *fixture) refuses(dir string, own registry.Runtime, code protocol.Code) string {
	f.Helper()
	found, err := f.Discover(f.client(dir, own))
	if err == nil || protocol.AsRefusal(err).Code != code {
		f.Fatalf("from %s: found %s, error %v; want %s", dir, found.Runtime(), err, code)
	}
	return err.Error()
}

func deadPID(t *testing.T) int {
	cmd := exec.CommandContext(t.Context(), "true")
	must(t, cmd.Run())
	return cmd.Process.Pid
}
