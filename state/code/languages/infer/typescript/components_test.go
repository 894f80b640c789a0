package typescript_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
)

func TestComponentProblems(t *testing.T) {
	for _, c := range []struct{ name, path, source, problem string }{
		{"an empty file", "A.vue", "", ""},
		{"only text", "A.svelte", "a < b } c", ""},
		{"a custom block", "A.vue", "<i18n>{{ <a ) </i18n><template><p/></template>", ""},
		{"a script after its markup", "A.vue", "<template>\n<p/>\n</template>\n<script>\nb = * 2\n</script>", "syntax error on line 5"},
		{"an expression", "A.vue", "<script>\nlet a\n</script>\n<template>\n{{ a * * 2 }}\n</template>", "syntax error on line 5"},
		{"Pug", "A.vue", "<template lang=\"pug\">\np {{ a }}\n</template>", "the template is not HTML, and is not read"},
		{"a block", "A.svelte", "<p>\n{#if a * * 2}\n{/if}", "syntax error on line 2"},
		{"front matter", "A.astro", "---\nlet a\nb = * 2\n---\n<p/>", "syntax error on line 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := langtest.NewTree(t, typescript.New(), map[string]string{c.path: c.source}).Files()[0].Facts
			if facts.Problem != c.problem {
				t.Errorf("problem %q, want %q", facts.Problem, c.problem)
			}
		})
	}
}

func TestHostileComponents(t *testing.T) {
	const n = 5000
	sources := map[string]string{}
	for _, piece := range []string{
		"<a>", "</b>", "<a ", "<a b='", "{", "{{", "{`${", "{<a>", "{a ? <b c={", "<!--", "<script>", "/[",
		`<a v-for="x in y" #z="z">`, "{#each a as b}", "{#await a}{:then b}", "{/if}", "<A :[", "<a v-:. @ # : .>",
	} {
		sources[piece] = "<template>" + strings.Repeat(piece, n)
	}
	for _, path := range []string{"A.vue", "A.svelte", "A.astro"} {
		t.Run(path, func(t *testing.T) { langtest.Survives(t, typescript.New(), path, sources) })
	}
}

// TestScrambledComponents joins random pieces of each framework's syntax.
func TestScrambledComponents(t *testing.T) {
	pieces := strings.Split(`<template>|</template>|<script setup>|<script>|</script>|<style>|<A |<a |<a-b |>|/>|</a>|</A>|<>|</>|---|
|{|}|{{|}}|(|)|[|]|"|'|=| |/|\|,|.|:|@|#|$|x|é|&amp;|v-for="|v-bind(|v-on:| in | as | then |let:|use:|{#each |{#await |{#if |{#snippet f(|`+
		"`|${|{:then|{:else|{/x}|{@const |$: |function f() {|export default {|props: |computed: {|mixins: [|defineProps(|mapState(|$$tag(|$$markup(|$$prop(", "|")
	random, sources := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i := range 150 {
		source := []string{"<template>", "<script>", ""}[i%3]
		for range random.IntN(25) {
			source += pieces[random.IntN(len(pieces))]
		}
		sources[source] = source
	}
	for _, path := range []string{"A.vue", "A.svelte", "A.astro"} {
		langtest.Survives(t, typescript.New(), path, sources)
	}
}

func FuzzComponent(f *testing.F) {
	langtest.Fuzz(f, typescript.New(), "../../../../../testdata/lang/typescript", "A.vue", "A.svelte", "A.astro")
}
