package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// engineSettings returns what a provider needs to run the puppet in an engine. For
// podman the image is a folder, filled by mounts, so that nothing is pulled.
func engineSettings(m *machine, engine string) fields {
	if engine == "bubblewrap" {
		need(m, "bwrap")
		return nil
	}
	need(m, "podman")
	store, rootfs := m.dir("podman"), m.dir("rootfs")
	m.put(filepath.Join(store, "containers.conf"), fmt.Sprintf(`[containers]
default_ulimits = []
[engine]
runtime = %q
conmon_path = [%q]
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
tmp_dir = "%s/tmp"
`, need(m, "runc"), need(m, "conmon"), store))
	m.put(filepath.Join(store, "storage.conf"), fmt.Sprintf("[storage]\ndriver = \"vfs\"\ngraphroot = \"%s/graph\"\nrunroot = \"%[1]s/run\"\n", store))
	mounts := []string{m.puppet()}
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64"} {
		if _, err := os.Stat(dir); err == nil {
			mounts = append(mounts, dir)
		}
	}
	return fields{"image": rootfs, "engine_args": []string{"--rootfs"}, "mounts": mounts, "offline": true, "env": podmanEnv(m)}
}

func podmanEnv(m *machine) fields {
	return fields{"CONTAINERS_CONF": m.dir("podman") + "/containers.conf", "CONTAINERS_STORAGE_CONF": m.dir("podman") + "/storage.conf"}
}

func awaitNoContainers(m *machine) {
	var args []string
	for name, value := range podmanEnv(m) {
		args = append(args, name+"="+value.(string))
	}
	m.eventually("podman has no container", func() bool {
		out, err := m.command("/", "env", append(args, "podman", "ps", "--all", "--quiet")...).Output()
		return err == nil && len(out) == 0
	})
}

func TestContainerIsAWall(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"bubblewrap", "podman"} {
		t.Run(engine, func(t *testing.T) {
			r := newLaunchCase(t, launchPath{"container", engine}, "API_KEY=passed", "OTHER_KEY=withheld")
			r.put(filepath.Join(r.home, "diary"), "dear diary")
			r.entry["pass_env"] = []string{"API_KEY", "ROOST_AGENT_MORE"}
			r.provide(r.entry)
			id := r.ada()
			seen := r.turn(id, fmt.Sprintf("sh env; cat a.go; cat %s/diary; ls -R %[1]s/.roost", r.home))
			r.mentions(seen, "func Callee", "API_KEY=passed")
			r.lacks(seen, "dear diary", "store.db", "withheld", "stranger")
			r.turn(id, "sh echo kept >$HOME/note; echo mine >new.txt; touch .git/hooks/pre-commit; echo '# mine' >>.git/config")
			r.mentions(r.turn(id, "sh cat $HOME/note"), "kept")
			r.mentions(r.run(r.repo, "cat", "new.txt"), "mine")
			r.lacks(r.run(r.repo, "sh", "-c", "cat .git/config; ls .git/hooks/ | sed 's/$/;/'"), "# mine", "pre-commit;")

			// Without its token it is nobody, and never the user.
			r.mentions(r.turn(id, `sh env -u ROOST_AGENT_TOKEN -u ROOST_AGENT_UID $ROOST_BIN agent list`), "forbidden")

			// Git works in a worktree, whose repository is elsewhere.
			inWorktree := r.launch(fields{"agent": "ada", "worktree": true})
			r.mentions(r.turn(inWorktree, "sh git -c user.name=t -c user.email=t@example.org commit --allow-empty -m walled"), "roost/run_")

			mounts, _ := r.entry["mounts"].([]string)
			r.entry["mounts"] = append(mounts, r.home)
			r.provide(r.entry)
			seen = r.turn(r.ada(), fmt.Sprintf("sh cat %s/diary; ls -R %[1]s/.roost", r.home))
			r.mentions(seen, "dear diary")
			r.lacks(seen, "store.db")

			r.entry["mounts"] = append(mounts, filepath.Join(r.home, ".roost", "channels"))
			r.provide(r.entry)
			r.refuses("agent_launch", `{"agent":"ada","prompt":"hello"}`, "launch-failed", "which no container may see")
		})
	}
}

func TestContainerIsGivenTheBuildThatItsProviderNames(t *testing.T) {
	r := newLaunchCase(t, launchPath{"container", "bubblewrap"})
	r.run(r.home, "sh", "-c", `cp "$0" roost-linux && echo another build >>roost-linux`, r.program)
	r.entry["binary"] = "~/roost-linux"
	r.provide(r.entry)
	r.mentions(r.turn(r.ada(), "sh tail -c 14 $ROOST_BIN; $ROOST_BIN trace Callee"), "another build", "Caller")

	r.entry["binary"] = filepath.Join(r.repo, "a.go")
	r.provide(r.entry)
	r.refuses("agent_launch", `{"agent":"ada","prompt":"hello"}`, "launch-failed", "is no program for Linux")
}

func TestContainerTakesAnyInnerPath(t *testing.T) {
	r := newLaunchCase(t, launchPath{"container", "bubblewrap"})
	for _, inner := range []string{"persistent", "acp", "app_server"} {
		r.provide(fields{"path": "container", "inner": inner, "command": []string{r.puppet(), inner}})
		if said := r.turn(r.ada(), "call status {}"); !strings.Contains(said, "ada") {
			t.Errorf("%s: got %s", inner, said)
		}
	}
}
