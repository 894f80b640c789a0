package gitcopy

import (
	"fmt"
	"io"
	"os"
	"syscall"
)

// An opener is [os.OpenFile], or that of an [os.Root].
type opener func(name string, flag int, perm os.FileMode) (*os.File, error)

// openRegular neither follows a link nor waits for a FIFO.
func openRegular(open opener, name string) (*os.File, error) {
	file, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return file, nil
}

func readRegular(open opener, name string) ([]byte, error) {
	file, err := openRegular(open, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// replace writes a file of the copy whole, whatever was in its place.
func replace(inside *os.Root, name string, data []byte) error {
	temp := name + ".roost"
	if err := inside.RemoveAll(temp); err != nil {
		return err
	}
	if err := inside.WriteFile(temp, data, 0o600); err != nil {
		return err
	}
	return inside.Rename(temp, name)
}
