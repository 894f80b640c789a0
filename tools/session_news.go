package tools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/peers"
	"github.com/roost/roost/state/sessions"
)

// An agent waits for its hook, so each part has a time limit. What misses it comes with a later step.
const (
	reviewTimeout = 2 * time.Second
	// overlapsTimeout leaves time to try a merge or two.
	overlapsTimeout = time.Second
	// stopTimeout is longer, since no step follows a stop.
	stopTimeout = 5 * time.Second
	// asideTimeout is for what the agent's own step did not bring about.
	asideTimeout = 250 * time.Millisecond
)

func sessionNewsTool() Tool {
	return Tool{
		Name: protocol.SessionNewsTool,
		Description: "Give what an agent's session has not been told yet, after one of its steps. That is new problems, overlaps, messages, " +
			"and the notes on the code that it read or edited. `roost hook` calls it.",
		Example:  "roost session news my-session read --paths db.go",
		ForHooks: true,
		CodeOnly: true,
		handler:  handle(runSessionNews, sessionNewsText),
	}
}

type sessionNewsArguments struct {
	Session string        `json:"session" arg:"required" doc:"Any name that stays the same for one conversation."`
	After   protocol.Step `json:"after" arg:"required" enum:"start,read,edit,shell,stop" doc:"What the agent has just done."`
	Paths   []string      `json:"paths" doc:"The files that it read or edited. Those that are not in the checkout are ignored."`
	inWorkspace
}

// A sessionStep is one call of session_news, in the checkout that it is about.
type sessionStep struct {
	request
	id      string
	view    *graph.View
	session *sessions.Session
	// paths are relative to the checkout.
	paths []string
	news  protocol.SessionNews
}

func runSessionNews(ctx context.Context, req request, args sessionNewsArguments) (protocol.SessionNews, error) {
	const longestID = 256
	if len(args.Session) > longestID {
		return protocol.SessionNews{}, protocol.Refuse(protocol.TooLarge, "session has %d bytes, and the limit is %d", len(args.Session), longestID)
	}
	step := sessionStep{request: req, id: args.Session}
	if err := step.locate(args); err != nil {
		return protocol.SessionNews{}, err
	}
	session, leave, err := req.Sessions.Enter(ctx, sessions.Key{Caller: cmp.Or(req.Caller.Run, req.Caller.Agent.UID), ID: args.Session, Root: step.view.Root()})
	if err != nil {
		return protocol.SessionNews{}, err
	}
	defer leave()
	step.session = session
	step.news.Started = session.Record(args.After, step.paths)
	err = step.gather(ctx, args.After)
	news := step.news
	if sessionNewsText(news) != "" {
		err = nil // what has been taken must reach the agent, whichever other part failed
	}
	news.Problems, news.Notices, news.Notes = append([]protocol.Problem{}, news.Problems...), append([]string{}, news.Notices...), append([]protocol.Note{}, news.Notes...)
	return news, err
}

// locate finds the step's checkout, and its paths there. A tool's file decides, since an agent
// may edit in another worktree than the one that it stands in.
func (s *sessionStep) locate(args sessionNewsArguments) (err error) {
	dir := s.folder(args.Workspace)
	var files []string
	for _, path := range args.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		// Most words of a command name no file.
		if info, err := os.Stat(path); args.After == protocol.ShellStep && (err != nil || info.IsDir()) {
			continue
		}
		if path, err := registry.Resolve(path); err == nil {
			files = append(files, path)
		}
	}
	if len(files) > 0 && args.After != protocol.ShellStep {
		s.view, _ = s.request.view(filepath.Dir(files[0])) // if roost may not see it, it is ignored
	}
	if s.view == nil {
		if s.view, err = s.request.view(args.Workspace); err != nil {
			return err
		}
	}
	for _, file := range files {
		if path, err := filepath.Rel(s.view.Root(), file); err == nil && filepath.IsLocal(path) {
			s.paths = append(s.paths, path)
		}
	}
	return nil
}

// gather fills in the news. The problems come first, and the rest take the room that is left.
func (s *sessionStep) gather(ctx context.Context, after protocol.Step) error {
	if after == protocol.StopStep {
		if s.view.Opening() || !s.session.MayHaveLeft() {
			return nil
		}
		return limitTime(ctx, stopTimeout, s.findLeftProblems)
	}
	var failures []error
	try := func(limit time.Duration, part func(context.Context) error) {
		failures = append(failures, limitTime(ctx, limit, part))
	}
	if s.news.Started {
		try(asideTimeout, s.findPeers)
	}
	if s.view.Opening() {
		s.takeNotices()
		return cmp.Or(failures...)
	}
	edits := s.session.Edits()
	if edits.Any() {
		try(reviewTimeout, s.findNewProblems)
		try(overlapsTimeout, s.findOverlaps)
	} else if s.session.WantsBaseline() {
		try(asideTimeout, s.findNewProblems)
	}
	s.takeNotices()
	try(reviewTimeout, func(ctx context.Context) error { return s.findNotes(ctx, edits) })
	return cmp.Or(failures...)
}

// limitTime gives a part a time limit. To miss it is no error.
func limitTime(ctx context.Context, limit time.Duration, part func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := part(limited); err != nil && (ctx.Err() != nil || !errors.Is(limited.Err(), context.DeadlineExceeded)) {
		return err
	}
	return nil
}

// mayUse reports whether the caller's role, if it has one, lists one of some tools.
func (r request) mayUse(tools ...string) bool {
	return r.Caller.Tools == nil || slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(r.Caller.Tools, tool) })
}

// review has the session review the checkout's problems. With lazily, it does nothing if no file
// has changed since the last time.
func (s *sessionStep) review(ctx context.Context, lazily bool) (all, fresh []protocol.Problem, err error) {
	var reviewed *graph.Snapshot
	err = s.view.Query(ctx, func(snapshot *graph.Snapshot) (err error) {
		if reviewed = nil; lazily && s.session.SkipUnchanged(snapshot) {
			return nil
		}
		// A folder without git has no base to compare with.
		if reviewed = snapshot; s.mayUse("check") && s.view.Location().GitDir != "" {
			all, err = s.allProblems(ctx, snapshot)
		}
		return err
	})
	if err != nil || reviewed == nil {
		return nil, nil, err
	}
	return all, s.session.Review(reviewed, all), nil
}

// allProblems returns what check would, but against the session's base.
func (s *sessionStep) allProblems(ctx context.Context, snapshot *graph.Snapshot) (all []protocol.Problem, _ error) {
	pair, base, err := s.Peers.Pair(ctx, s.view.Root(), snapshot, "")
	if err != nil {
		return nil, err
	}
	if held := s.session.Base(base.Commit); held != base.Commit {
		// That commit may be gone, and the usual base will then do.
		if older, _, err := s.Peers.Pair(ctx, s.view.Root(), snapshot, held); err == nil {
			pair = older
		}
	}
	report, err := check.Compare(ctx, pair)
	if err != nil {
		return nil, err
	}
	for _, problem := range report.Problems {
		all = append(all, problem.Problem)
	}
	return all, nil
}

func (s *sessionStep) findNewProblems(ctx context.Context) error {
	_, fresh, err := s.review(ctx, true)
	s.showProblems(fresh)
	return err
}

func (s *sessionStep) findLeftProblems(ctx context.Context) error {
	all, _, err := s.review(ctx, false)
	s.showProblems(s.session.Left(all))
	s.news.Left = s.news.ProblemsTotal > 0
	return err
}

func (s *sessionStep) hasNews() bool {
	return s.Peers != nil && s.Caller.Trust != protocol.AsUnproven
}

func (s *sessionStep) findOverlaps(ctx context.Context) error {
	if s.hasNews() {
		s.Peers.CatchUp(ctx, s.view.Root())
	}
	return nil
}

// findPeers lists the other worktrees at work, and the session's own if it is shared.
func (s *sessionStep) findPeers(ctx context.Context) error {
	if !s.hasNews() {
		return nil
	}
	overview := s.Peers.For(s.org(), s.Peers.Glance(ctx, s.view.Root()))
	if s.mayUse("peers") {
		s.showPeers(slices.DeleteFunc(overview.Peers(), func(p protocol.Peer) bool { return p.You && len(p.Clients) < 2 }))
	}
	return nil
}

func (s *sessionStep) takeNotices() {
	if !s.hasNews() {
		return
	}
	// The longest message fills an answer, so it waits for one that has no problems.
	room := peers.MaxText
	if s.news.ProblemsTotal > 0 {
		room = s.room() / 2
	}
	client := peers.Client{Agent: s.Caller.Agent, Run: s.Caller.Run, Program: s.Caller.Client, Workspace: s.view.Root()}
	s.news.Notices = newsLines(s.Peers.TakeFor(peers.Session{Client: client, ID: s.id}, room))
}

// findNotes finds the notes that edits have put out of date, and those on the step's files.
func (s *sessionStep) findNotes(ctx context.Context, edits sessions.Edits) error {
	if len(s.paths) == 0 && !edits.Any() || !s.mayUse("recall", "view") {
		return nil
	}
	lookup := s.lookUpNotes(s.view)
	if lookup == nil {
		return nil
	}
	lookup.Allow(asideTimeout)
	var found []protocol.Note
	err := s.view.Query(ctx, func(snapshot *graph.Snapshot) (err error) {
		const most = 200
		if found = nil; edits.Any() {
			if found, err = lookup.Stale(snapshot, most, edits.Touch); err != nil {
				return err
			}
		}
		var files []graph.Symbol
		for _, path := range s.paths {
			if f := snapshot.File(path); f != nil && f.Unread() == nil {
				files = append(files, graph.Symbol{File: f})
			}
		}
		onFiles, err := lookup.On(snapshot, most, files...)
		found = append(found, onFiles.Notes...)
		return err
	})
	if err == nil {
		s.showNotes(s.session.NewNotes(found))
	}
	return err
}
