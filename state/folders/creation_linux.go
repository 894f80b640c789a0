package folders

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func creationIDOf(opened *os.File, _ fs.FileInfo) creationID {
	var stat unix.Statx_t
	if unix.Statx(int(opened.Fd()), "", unix.AT_EMPTY_PATH, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil {
		return ""
	}
	return creationID(fmt.Sprintf("%x-%x.%x", stat.Ino, stat.Btime.Sec, stat.Btime.Nsec))
}
