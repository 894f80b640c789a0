// Check reads a program for macOS as the system's loader would, since it cannot be run here.
// Usage: go run .ci/macos/check.go amd64|arm64 PROGRAM
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
)

// The load commands that debug/macho leaves as bytes.
const (
	loadDylinker      = 0xe
	loadUUID          = 0x1b
	loadCodeSignature = 0x1d
	loadBuildVersion  = 0x32
	loadMain          = 0x80000028
)

func main() {
	log.SetFlags(0)
	data, err := os.ReadFile(os.Args[2])
	if err == nil {
		err = check(os.Args[1], data)
	}
	if err != nil {
		log.Fatalf("%s: %v", os.Args[2], err)
	}
}

func check(arch string, data []byte) error {
	f, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		return err
	}
	const flags = macho.FlagPIE | macho.FlagTwoLevel
	if f.Cpu != map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[arch] || f.Type != macho.TypeExec || f.Flags&flags != flags {
		return fmt.Errorf("its header is %+v", f.FileHeader)
	}
	commands := map[uint32][]byte{}
	for _, load := range f.Loads {
		commands[f.ByteOrder.Uint32(load.Raw())] = load.Raw()[8:]
	}
	if commands[loadMain] == nil || commands[loadUUID] == nil || !bytes.Contains(commands[loadDylinker], []byte("/usr/lib/dyld\x00")) {
		return errors.New("it lacks an entry point, a UUID or the loader")
	}
	const macOS, version12 = 1, 12 << 16
	if build := commands[loadBuildVersion]; build == nil || f.ByteOrder.Uint32(build) != macOS || f.ByteOrder.Uint32(build[4:]) != version12 {
		return errors.New("it is not for macOS 12")
	}
	if err := checkImports(f); err != nil || arch == "amd64" {
		return err
	}
	place := commands[loadCodeSignature]
	if place == nil {
		return errors.New("it has no signature, without which macOS runs nothing on arm64")
	}
	return checkSignature(data, f.ByteOrder.Uint32(place))
}

// checkImports wants the system's libraries alone, and each imported symbol bound to one of them.
func checkImports(f *macho.File) error {
	libraries, _ := f.ImportedLibraries() // it never fails
	if !slices.Equal(slices.Sorted(slices.Values(libraries)), []string{
		"/System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation",
		"/System/Library/Frameworks/Security.framework/Versions/A/Security",
		"/usr/lib/libSystem.B.dylib",
		"/usr/lib/libresolv.9.dylib",
	}) {
		return fmt.Errorf("it loads %q", libraries)
	}
	if f.Dysymtab == nil || f.Dysymtab.Nundefsym == 0 {
		return errors.New("it imports nothing")
	}
	for _, symbol := range f.Symtab.Syms[f.Dysymtab.Iundefsym:][:f.Dysymtab.Nundefsym] {
		if library := int(symbol.Desc >> 8); library < 1 || library > len(libraries) {
			return fmt.Errorf("%s is bound to no library", symbol.Name)
		}
	}
	return nil
}

// checkSignature wants an ad-hoc signature at offset, with the hash of every page before it.
func checkSignature(data []byte, offset uint32) error {
	const embeddedMagic, directoryMagic, adHoc = 0xfade0cc0, 0xfade0c02, 2
	word := binary.BigEndian.Uint32
	signature := data[offset:]
	directory := signature[word(signature[16:]):] // the first blob of its index
	if word(signature) != embeddedMagic || word(directory) != directoryMagic || word(directory[12:])&adHoc == 0 || word(directory[32:]) != offset {
		return errors.New("its signature is not an ad-hoc one of the whole file")
	}
	hashes, pageSize := directory[word(directory[16:]):], 1<<directory[39]
	for page := range slices.Chunk(data[:offset], pageSize) {
		sum := sha256.Sum256(page)
		if !bytes.HasPrefix(hashes, sum[:]) {
			return errors.New("a page differs from its signature")
		}
		hashes = hashes[len(sum):]
	}
	return nil
}
