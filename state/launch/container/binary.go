package container

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/roost/roost/state/launch/provider"
)

// binary returns the roost that a container is given on a host with this GOOS. A container
// runs Linux whatever its host does.
func (c Config) binary(system string) (string, error) {
	switch {
	case system != "linux" && c.Engine == provider.Bubblewrap:
		return "", errors.New(`bubblewrap exists only on Linux, so it needs an "image" for podman or docker`)
	case system != "linux" && c.Binary == "":
		return "", fmt.Errorf(`this roost is for %s and cannot run in a container, so "binary" must name roost's build for linux_%s`, system, runtime.GOARCH)
	case c.Binary == "":
		return c.Program, nil
	}
	file, err := os.Open(c.Binary)
	if err != nil {
		return "", fmt.Errorf(`its "binary" cannot be read: %w`, err)
	}
	defer file.Close()
	const elfMagic = "\x7fELF"
	if head, _ := io.ReadAll(io.LimitReader(file, int64(len(elfMagic)))); string(head) != elfMagic {
		return "", fmt.Errorf(`its "binary", %s, is no program for Linux`, c.Binary)
	}
	return c.Binary, nil
}
