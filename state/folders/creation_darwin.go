package folders

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func creationIDOf(_ *os.File, info fs.FileInfo) creationID {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return ""
	}
	return creationID(fmt.Sprintf("%x-%x.%x", stat.Ino, stat.Birthtimespec.Sec, stat.Birthtimespec.Nsec))
}
