package memory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/cluster"
	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/verdict"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	database = "postgres"
	// served is how many projects the reader serves in the end.
	served = 10
)

// TeamOptions say how large a team's store to measure.
type TeamOptions struct {
	Options
	Projects int
}

// A teamBench is an owner on the embedded store, and two that share a database. Each has a
// home folder of its own.
type teamBench struct {
	TeamOptions
	roost                 contestant.Roost
	sandbox               work.Sandbox
	db                    *cluster.Cluster
	alone, writer, reader machine
	words                 *generator
}

type machine struct {
	*mcp.Client
	server process.Command
	pid    int
}

// A round holds the figures of one size of the database.
type round struct {
	embedded, recalls, writes, seen, lags timings
	memory                                uint64
}

// Team measures a team's store, and writes the report.
func Team(ctx context.Context, folder *work.Folder, options TeamOptions, out io.Writer) error {
	if options.Calls < 1 || options.Projects < served {
		return fmt.Errorf("--calls must be at least 1, and --projects at least %d", served)
	}
	binary, repository, err := folder.RoostAlone(ctx, options.Roost)
	if err != nil {
		return err
	}
	return folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) (err error) {
		c := &teamBench{TeamOptions: options, roost: contestant.Roost{Binary: binary}, sandbox: sandbox, words: newGenerator(options.Seed)}
		if c.db, err = cluster.New(ctx, "max_wal_size=4GB"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.db.Close()) }()
		report, err := c.measure(ctx, &folder.Targets)
		if err == nil {
			_, err = fmt.Fprintln(out, report)
		}
		return err
	})
}

func (c *teamBench) measure(ctx context.Context, sheet *verdict.Sheet) (string, error) {
	var few, many round
	var wide uint64
	var l load
	for _, step := range []func() error{
		func() error { return c.start(ctx) },
		func() error { return c.importNotes(c.sandbox.Checkout, c.alone, c.writer) },
		c.fillOtherProjects,
		func() error { return c.start(ctx) },
		func() error { return c.time(ctx, &few) },
		func() error { return c.copyProjects(ctx) },
		func() error { return c.start(ctx) },
		func() error { return c.time(ctx, &many) },
		func() error { return c.measureLoad(ctx, &l) },
		func() (err error) { wide, err = c.serveAll(); return err },
	} {
		if err := step(); err != nil {
			return "", err
		}
	}
	ms := func(name string, of func(round) timings) []string {
		return []string{name, fmt.Sprintf("%.2f", of(few).median()), fmt.Sprintf("%.2f", of(many).median()), "", ""}
	}
	ratio := func(name string, target bound, of func(round) float64) []string {
		return append([]string{name, fmt.Sprintf("%.2fx", of(few)), fmt.Sprintf("%.2fx", of(many))}, target.judge(sheet, name, of(few), of(many))...)
	}
	mb := func(bytes uint64) string { return fmt.Sprintf("%.0f", stats.Megabytes(bytes)) }
	const memory = "owner's memory, serving 1 project, MB"
	return markdown.Table([][]string{
		{"medians, at 1,000 notes a project", fmt.Sprintf("%d projects", served), fmt.Sprintf("%d projects", c.Projects), "target", "met"},
		ms("recall, embedded store, ms", func(r round) timings { return r.embedded }),
		ms("recall, team's store, ms", func(r round) timings { return r.recalls }),
		ratio("the ratio", bound{most: 1.2}, func(r round) float64 { return r.recalls.median() / r.embedded.median() }),
		ms("commit of a note, ms", func(r round) timings { return r.writes }),
		ms("from its start until another owner has recalled it, ms", func(r round) timings { return r.seen }),
		ratio("in commit times", bound{most: 3}, func(r round) float64 { return r.seen.median() / r.writes.median() }),
		ms("of which after the acknowledgement, ms", func(r round) timings { return r.lags }),
		append([]string{memory, mb(few.memory), mb(many.memory)}, bound{most: 1.2}.judge(sheet, memory, float64(many.memory)/float64(few.memory))...),
		{fmt.Sprintf("owner's memory, serving %d projects, MB", served), "", mb(wide), "", ""},
	}) + "\n" + l.table(), nil
}

// start gives each machine a new owner.
func (c *teamBench) start(ctx context.Context) error {
	for name, m := range map[string]*machine{"alone": &c.alone, "writer": &c.writer, "reader": &c.reader} {
		sandbox := c.sandbox
		sandbox.Home = filepath.Join(sandbox.Home, name)
		if m.server = c.roost.ServeJSON(sandbox); m != &c.alone {
			m.server.Env = append(m.server.Env, protocol.StoreVariable+"="+c.db.URL(database))
		}
		restart := m.server
		restart.Args = append(restart.Args, "restart")
		err := os.MkdirAll(sandbox.Home, 0o700)
		if err == nil {
			_, err = restart.Output(ctx)
		}
		if err == nil && m.Client == nil {
			m.Client, err = contestant.Connect(ctx, sandbox, m.server)
		}
		if err == nil {
			err = process.Poll(ctx, func() (bool, error) {
				var status protocol.Status
				err := m.Decode(mcp.Call{Tool: "status"}, &status)
				m.pid = int(status.Owner.PID)
				return status.Settled, err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// importNotes gives a project its notes, the same ones through each of some machines.
func (c *teamBench) importNotes(project string, through ...machine) error {
	file := filepath.Join(c.sandbox.Home, "notes.jsonl")
	err := c.words.file(file, fewNotes)
	for _, m := range through {
		var imported protocol.Imported
		if err == nil {
			err = m.Decode(mcp.Call{Tool: "import", Arguments: mcp.Object{"path": file, "workspace": project}}, &imported)
		}
		if err == nil && imported.Added != fewNotes {
			err = fmt.Errorf("roost imported %+v of %d notes", imported, fewNotes)
		}
	}
	return err
}

// others calls use with each further project, once a machine has declared it.
func (c *teamBench) others(m machine, use func(project string) error) (err error) {
	for n := 1; err == nil && n < served; n++ {
		project := filepath.Join(filepath.Dir(c.sandbox.Home), fmt.Sprint("project", n))
		if err = os.MkdirAll(project, 0o700); err == nil {
			err = m.Decode(mcp.Call{Tool: "ingest", Arguments: mcp.Object{"path": project}}, new(any))
		}
		if err == nil {
			err = use(project)
		}
	}
	return err
}

func (c *teamBench) fillOtherProjects() error {
	return c.others(c.writer, func(project string) error { return c.importNotes(project, c.writer) })
}

// serveAll returns the reader's memory once it has recalled in every further project.
func (c *teamBench) serveAll() (uint64, error) {
	err := c.others(c.reader, func(project string) error {
		var found protocol.Notes
		err := c.reader.Decode(mcp.Call{Tool: "recall", Arguments: mcp.Object{"query": "note", "workspace": project}}, &found)
		if err == nil && found.Total != fewNotes {
			err = fmt.Errorf("the reader found %d notes in %s", found.Total, project)
		}
		return err
	})
	return process.Private([]int{c.reader.pid}), err
}

// copyProjects fills the database with copies of the last project's records. Through an owner
// that would take many minutes.
func (c *teamBench) copyProjects(ctx context.Context) error {
	err := c.db.Exec(ctx, database, fmt.Sprintf(`
		CREATE TEMP TABLE model AS SELECT * FROM roost.zones WHERE name LIKE '%%notes:project:%%' ORDER BY id DESC LIMIT 2;
		WITH copies AS (
			INSERT INTO roost.zones (name, revision, records)
			SELECT name || ('/' || n)::bytea, revision, records FROM model, generate_series(1, %d) n RETURNING id, name
		)
		INSERT INTO roost.records SELECT copies.id, r.key, r.revision, r.value
		FROM copies JOIN model ON copies.name LIKE model.name || '/%%',
		LATERAL (SELECT * FROM roost.records WHERE zone = model.id ORDER BY key) r`, c.Projects-served))
	var notes int
	for _, statement := range []string{"VACUUM ANALYZE", "CHECKPOINT"} {
		if err == nil {
			err = c.db.Exec(ctx, database, statement)
		}
	}
	if err == nil {
		err = c.db.Exec(ctx, database, `SELECT count(*) FROM roost.records JOIN roost.zones z ON z.id = zone WHERE z.name LIKE 'notes:project:%'`, &notes)
	}
	if err == nil && notes < c.Projects*fewNotes {
		err = fmt.Errorf("the database has only %d notes", notes)
	}
	return err
}

// time takes the two stores' recalls in turn, so that both meet the same noise.
func (c *teamBench) time(ctx context.Context, r *round) error {
	syscall.Sync()
	err := process.AwaitIdle(ctx)
	for i := 0; err == nil && i < c.Calls; i++ {
		query := mcp.Object{"query": c.words.query()}
		err = errors.Join(r.embedded.take(c.alone.Client, "recall", query), r.recalls.take(c.reader.Client, "recall", query))
	}
	r.memory = process.Private([]int{c.reader.pid})
	var written []string
	for i := 0; err == nil && i < c.Calls; i++ {
		written = append(written, c.uniqueText())
		err = c.timePropagation(ctx, r, written[i])
	}
	// The embedded store gets them too, so that the two go on with the same notes.
	for i := 0; err == nil && i < len(written); i++ {
		err = new(timings).take(c.alone.Client, "remember", mcp.Object{"text": written[i]})
	}
	return err
}

// uniqueText returns a text whose first word no other note has.
func (c *teamBench) uniqueText() string {
	_, text := c.words.note()
	return word(vocabulary+uint64(c.words.notes)) + " " + text
}

// timePropagation writes a note through one owner, and asks the other for its first word until it has it.
func (c *teamBench) timePropagation(ctx context.Context, r *round, text string) error {
	began := time.Now()
	err := r.writes.take(c.writer.Client, "remember", mcp.Object{"text": text})
	acknowledged := time.Now()
	for found := (protocol.Notes{}); err == nil && (found.Total == 0 || found.Notes[0].Text != text); {
		err = errors.Join(ctx.Err(), c.reader.Decode(mcp.Call{Tool: "recall", Arguments: mcp.Object{"query": strings.Fields(text)[0]}}, &found))
	}
	r.seen, r.lags = append(r.seen, time.Since(began)), append(r.lags, time.Since(acknowledged))
	return err
}
