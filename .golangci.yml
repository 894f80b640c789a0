version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports point down the list in docs/architecture.md. Tests may reach further.
    depguard:
      rules:
        protocol:
          files: ["${base-path}/protocol/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost, desc: protocol imports nothing else of roost }
        store:
          list-mode: lax
          files: ["**/state/infra/store/**", "!$test"]
          allow: [github.com/roost/roost/protocol, github.com/roost/roost/state/infra/bug, github.com/roost/roost/state/infra/store]
          deny: &rest
            - { pkg: github.com/roost/roost, desc: imports point down the list in docs/architecture.md }
        team:
          list-mode: lax
          files: ["**/state/team/**", "!$test"]
          allow: [github.com/roost/roost/protocol, github.com/roost/roost/state/infra/registry, github.com/roost/roost/state/infra/store]
          deny: *rest
        registry:
          list-mode: lax
          files: ["**/state/infra/registry/**", "**/state/infra/git/**", "!$test"]
          allow: [github.com/roost/roost/protocol, github.com/roost/roost/state/infra/registry]
          deny: *rest
        code:
          list-mode: lax
          files: ["**/state/code/**", "!$test"]
          allow:
            - github.com/roost/roost/protocol
            - github.com/roost/roost/state/code
            - github.com/roost/roost/state/infra/bug
            - github.com/roost/roost/state/infra/git
            - github.com/roost/roost/state/infra/registry
            - github.com/roost/roost/state/infra/wake
          deny: *rest
        languages:
          files: ["**/state/code/{lang,engine,languages,files}/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/code/graph, desc: the graph is built on languages and files }
            - { pkg: github.com/roost/roost/state/code/search, desc: search is built on the graph }
        engines:
          files: ["**/state/code/{lang,engine}/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/code/languages, desc: the languages are built on the contract and the engines }
        indexes:
          files: ["**/state/code/{names,words,trigram,blocks,spill,rank,cache}/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/code/graph, desc: the graph is built on these }
            - { pkg: github.com/roost/roost/state/code/search, desc: search is built on the graph }
        graph:
          files: ["**/state/code/graph/{view,content,schedule}/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/code/graph$, desc: the queries are built on these }
        leaves:
          files: ["**/state/infra/{wake,jsonfile,bug,polled}/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state, desc: these import nothing else of state }
        org:
          files: ["${base-path}/state/org/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above org }
        folders:
          files: ["${base-path}/state/folders/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above folders }
            - { pkg: github.com/roost/roost/state/org, desc: it is above folders }
        approval:
          files: ["${base-path}/state/approval/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above approval }
            - { pkg: github.com/roost/roost/state/org, desc: it is above approval }
            - { pkg: github.com/roost/roost/state/folders, desc: it is above approval }
            - { pkg: github.com/roost/roost/state/peers, desc: it is above approval }
            - { pkg: github.com/roost/roost/state/notes, desc: it is above approval }
            - { pkg: github.com/roost/roost/state/agents, desc: it is above approval }
        peers:
          files: ["${base-path}/state/peers/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above peers }
            - { pkg: github.com/roost/roost/state/org, desc: it is above peers }
            - { pkg: github.com/roost/roost/state/folders, desc: it is above peers }
        notes:
          files: ["${base-path}/state/notes/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above notes }
            - { pkg: github.com/roost/roost/state/org, desc: it is above notes }
            - { pkg: github.com/roost/roost/state/folders, desc: it is above notes }
            - { pkg: github.com/roost/roost/state/peers, desc: it is above notes }
        agents:
          files: ["${base-path}/state/agents/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/launch, desc: it is above agents }
            - { pkg: github.com/roost/roost/state/org, desc: it is above agents }
            - { pkg: github.com/roost/roost/state/folders, desc: it is above agents }
            - { pkg: github.com/roost/roost/state/peers, desc: it is above agents }
            - { pkg: github.com/roost/roost/state/notes, desc: it is above agents }
        transfer:
          files: ["${base-path}/state/**", "!${base-path}/state/transfer/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state/transfer, desc: it is above the records that it copies }
        state:
          files: ["**/state/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/tools, desc: state knows nothing of tools }
            - { pkg: github.com/roost/roost/server, desc: state knows nothing of transports }
        lsp:
          list-mode: lax
          files: ["${base-path}/server/lsp/**", "!$test"]
          allow: [github.com/roost/roost/state/infra/registry, github.com/roost/roost/state/infra/wake]
          deny:
            - { pkg: github.com/roost/roost/state, desc: the language server asks the tools }
            - { pkg: github.com/roost/roost/server/owner, desc: the language server reaches an owner by a link }
        tools:
          files: ["${base-path}/tools/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/server, desc: tools know nothing of transports }
            - { pkg: github.com/mark3labs/mcp-go, desc: tools know nothing of transports }
        install:
          list-mode: lax
          files: ["**/server/install/**", "!$test"]
          allow: [github.com/roost/roost/state/hook, github.com/roost/roost/protocol, github.com/roost/roost/state/infra/jsonfile]
          deny: *rest
        doctor:
          files: ["**/server/doctor/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/server/owner, desc: the doctor starts no owner }
        web:
          files: ["${base-path}/server/web/**", "!$test"]
          deny:
            - { pkg: github.com/roost/roost/state, desc: the page reaches state only through tools and its owner }
        bench:
          list-mode: lax
          files: ["**/cmd/roost-bench/**"]
          allow: [github.com/roost/roost/protocol, github.com/roost/roost/cmd/roost-bench]
          deny:
            - { pkg: github.com/roost/roost, desc: the benchmark measures from outside }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
