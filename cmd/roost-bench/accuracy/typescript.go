package accuracy

import (
	"context"
	_ "embed"
	"path/filepath"

	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const typescriptVersion = "5.9.3"

//go:embed typescript.js
var typescriptScript string

func typescript() language {
	npm := (*work.Folder).NPMSources
	return language{
		name: "typescript",
		projects: []project{
			{name: "rxjs@7.8.2", fetch: npm},
			{name: "ra-ui-materialui@4.16.20", fetch: npm},
			{name: "mongoose@8.9.5", fetch: npm},
			{name: "webpack@5.97.1", fetch: npm},
			{name: "@reduxjs/toolkit@2.5.0", fetch: npm},
			{name: "svelte@5.16.0", fetch: npm},
			{name: "mobx@6.13.5", fetch: npm, heldOut: true},
			{name: "@blueprintjs/core@5.16.1", fetch: npm, heldOut: true},
			{name: "eslint@9.17.0", fetch: npm, heldOut: true},
		},
		oracle: oracle.Program{
			Title: "TypeScript " + typescriptVersion,
			Command: func(ctx context.Context, job oracle.Job) (process.Command, error) {
				tsc, err := job.Folder.NPMProgram(ctx, "typescript@"+typescriptVersion, "tsc")
				return job.Command([]string{"node", "-e", "const components = undefined;\n" + typescriptScript, filepath.Join(tsc, "../../typescript")}), err
			},
		},
	}
}
