package container

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/roost/roost/state/launch/provider"
)

func TestAContainerGetsOnlyABuildForLinux(t *testing.T) {
	dir := t.TempDir()
	elf, machO := dir+"/elf", dir+"/mach-o"
	if err := errors.Join(os.WriteFile(elf, []byte("\x7fELF\x02"), 0o700), os.WriteFile(machO, []byte("\xcf\xfa\xed\xfe\x0c"), 0o700)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		system      string
		engine      provider.Engine
		named, want string
	}{
		{"linux", provider.Bubblewrap, "", "/own/roost<nil>"},
		{"linux", provider.Podman, elf, elf + "<nil>"},
		{"darwin", provider.Docker, elf, elf + "<nil>"},
		{"darwin", provider.Docker, "", `"binary" must name roost's build for linux_`},
		{"darwin", provider.Docker, machO, "is no program for Linux"},
		{"darwin", provider.Docker, dir, "is no program for Linux"},
		{"darwin", provider.Docker, dir + "/absent", "cannot be read"},
		{"darwin", provider.Bubblewrap, elf, "only on Linux"},
	} {
		cfg := Config{ContainerOptions: provider.ContainerOptions{Engine: c.engine, Binary: c.named}, Program: "/own/roost"}
		if got := fmt.Sprint(cfg.binary(c.system)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
