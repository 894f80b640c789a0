package accuracy

import (
	"context"
	_ "embed"
	"path/filepath"

	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const (
	vueToolsVersion    = "2.2.12"
	svelteToolsVersion = "0.7.65"
)

var (
	//go:embed components.js
	componentsScript string
	//go:embed vue.js
	vueScript string
	//go:embed svelte.js
	svelteScript string
)

// vue has no projects of its own, since applications are not in a registry. They are given by their paths.
func vue() language {
	return language{
		name: "vue",
		oracle: componentOracle("Vue's language tools "+vueToolsVersion, vueScript,
			"@vue/language-core@"+vueToolsVersion, "vue@3.5.13", "vue2@npm:vue@2.7.16", "pinia@2.3.1"),
	}
}

func svelte() language {
	npm := (*work.Folder).NPMSvelte
	return language{
		name: "svelte",
		projects: []project{
			{name: "svelte-ux@1.0.11", fetch: npm},
			{name: "bits-ui@2.22.0", fetch: npm},
			{name: "layerchart@2.5.0", fetch: npm, heldOut: true},
		},
		oracle: componentOracle("svelte2tsx "+svelteToolsVersion, svelteScript,
			"svelte2tsx@"+svelteToolsVersion, "svelte@5.64.0", "@jridgewell/trace-mapping@0.3.25"),
	}
}

// componentOracle is TypeScript's, after a script that translates components with some npm packages.
func componentOracle(title, translator string, packages ...string) oracle.Program {
	return oracle.Program{
		Title: title,
		Command: func(ctx context.Context, job oracle.Job) (process.Command, error) {
			modules, err := job.Folder.NPMPackages(ctx, append(packages, "typescript@"+typescriptVersion)...)
			script := componentsScript + translator + typescriptScript
			return job.Command([]string{"node", "-e", script, filepath.Join(modules, "typescript")}), err
		},
	}
}
