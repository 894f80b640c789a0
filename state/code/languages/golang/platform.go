package golang

import (
	"cmp"
	"go/build/constraint"
	"math/bits"
	"runtime"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
)

// The lists are go/build's, with a space around each name.
const (
	unixes  = " aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris "
	systems = " linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix plan9 js wasip1 android ios zos hurd nacl "
	arches  = " amd64 arm64 386 arm wasm ppc64 ppc64le s390x riscv64 loong64 mips64 mips64le mips mipsle" + otherArches
	// otherArches are those for which Go's own compiler has no port.
	otherArches = " amd64p32 armbe arm64be mips64p32 mips64p32le ppc riscv s390 sparc sparc64 "
	// ports are tried first, as the platforms for which whole programs are written.
	ports = runtime.GOOS + "/" + runtime.GOARCH + " linux/amd64 darwin/arm64 windows/amd64 linux/arm64 linux/386 linux/arm" +
		" freebsd/amd64 openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64 plan9/amd64" +
		" js/wasm wasip1/wasm android/arm64 ios/arm64 zos/s390x"

	// maxFreeTags bounds the search for tags that satisfy a constraint.
	maxFreeTags = 8
)

// A platform is one build configuration.
type platform struct {
	os, arch string
	// flipped lists the tags whose value is not their default.
	flipped string
}

func hostPlatform() platform { return platform{os: runtime.GOOS, arch: runtime.GOARCH} }

// isForeign reports whether only another toolchain builds for the platform, with a standard library of its own.
func (p platform) isForeign() bool {
	return compact.Listed(" zos hurd nacl ", p.os) || compact.Listed(otherArches, p.arch) || !p.has("gc")
}

func (p platform) satisfies(c constraint.Expr) bool { return c == nil || c.Eval(p.has) }

func (p platform) has(tag string) bool {
	switch tag {
	case p.os, p.arch:
		return true
	case "unix":
		return compact.Listed(unixes, p.os)
	case "linux":
		return p.os == "android"
	case "darwin":
		return p.os == "ios"
	case "solaris":
		return p.os == "illumos"
	case "gccgo":
		return !p.has("gc")
	}
	return (tag == "gc" || tag == "cgo" || strings.HasPrefix(tag, "go1.")) != compact.Listed(p.flipped, tag)
}

// solve returns the platform nearest the host's that satisfies c: with as few tags
// changed as possible, then on as common a port as possible.
func solve(c constraint.Expr) (platform, bool) {
	if host := hostPlatform(); host.satisfies(c) {
		return host, true
	}
	var free []string
	oses, archs := []string{"linux"}, []string{"amd64"}
	c.Eval(func(tag string) bool { // which visits every tag
		switch tag = strings.Replace(tag, "gccgo", "gc", 1); {
		case compact.Listed(systems, tag):
			oses = append(oses, tag)
		case compact.Listed(arches, tag):
			archs = append(archs, tag)
		case tag != "unix" && len(free) < maxFreeTags && !slices.Contains(free, tag):
			free = append(free, tag)
		}
		return false
	})
	slices.Sort(free)

	var candidates []platform
	for port := range strings.FieldsSeq(ports) {
		os, arch, _ := strings.Cut(port, "/")
		candidates = append(candidates, platform{os: os, arch: arch})
	}
	for _, os := range oses {
		for _, arch := range slices.Concat(archs, strings.Fields(arches)) {
			candidates = append(candidates, platform{os: os, arch: arch})
		}
	}
	for flips := range len(free) + 1 {
		for set := range uint(1) << len(free) {
			if bits.OnesCount(set) != flips {
				continue
			}
			flipped := ""
			for i, tag := range free {
				if set>>i&1 != 0 {
					flipped = cmp.Or(flipped, " ") + tag + " "
				}
			}
			for _, p := range candidates {
				if p.flipped = flipped; p.satisfies(c) {
					return p, true
				}
			}
		}
	}
	return hostPlatform(), false
}

// nameConstraint returns what a file's name, such as x_linux_arm_test.go, demands.
func nameConstraint(name string) constraint.Expr {
	stem, _, _ := strings.Cut(name, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	var c constraint.Expr
	if strings.HasPrefix(name, "_") || stem == "" {
		c = &constraint.TagExpr{Tag: "ignore"}
	}
	for _, list := range []string{arches, systems} {
		if last := len(parts) - 1; last >= 0 && compact.Listed(list, parts[last]) {
			c, parts = and(c, &constraint.TagExpr{Tag: parts[last]}), parts[:last]
		}
	}
	return c
}

// and joins two constraints, either of which may be nil.
func and(a, b constraint.Expr) constraint.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &constraint.AndExpr{X: a, Y: b}
}
