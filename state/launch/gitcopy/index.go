package gitcopy

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// syncIndex copies the checkout's index from the side that changed it. If both did, the run's
// holds only if the run has moved HEAD, since a mere git status rewrites it too. Its time goes
// with it, as git rereads the files that are not older than the index.
func (c *Copy) syncIndex(inside *os.Root, movedHead bool) error {
	name, path := c.own("index"), filepath.Join(c.Checkout.GitDir, "index")
	outer, outerTime, err := readIndex(os.OpenFile, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	inner, innerTime, _ := readIndex(inside.OpenFile, name) // what cannot be read is replaced
	outerChanged := outer != nil && checksum(outer) != c.Index
	switch {
	case inner != nil && checksum(inner) != c.Index && (movedHead || !outerChanged):
		if err := writeLocked(path, inner, innerTime); err != nil {
			return err
		}
		c.Index = checksum(inner)
	case outer != nil && !bytes.Equal(outer, inner):
		if err := errors.Join(replace(inside, name, outer), inside.Chtimes(name, outerTime, outerTime)); err != nil {
			return err
		}
		c.Index = checksum(outer)
	}
	return nil
}

func readIndex(open opener, name string) (data []byte, modified time.Time, err error) {
	file, err := openRegular(open, name)
	if err != nil {
		return nil, modified, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		data, err = io.ReadAll(file)
	}
	if err != nil {
		return nil, modified, err
	}
	return data, info.ModTime(), nil
}

// writeLocked replaces a file as git does, by way of its lock file.
func writeLocked(path string, data []byte, modified time.Time) error {
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	for start := time.Now(); errors.Is(err, fs.ErrExist) && time.Since(start) < 2*time.Second; {
		time.Sleep(10 * time.Millisecond)
		lock, err = os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return err
	}
	_, err = lock.Write(data)
	if err = errors.Join(err, lock.Close(), os.Chtimes(lock.Name(), modified, modified)); err != nil {
		return errors.Join(err, os.Remove(lock.Name()))
	}
	return os.Rename(lock.Name(), path)
}
