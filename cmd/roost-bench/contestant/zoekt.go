package contestant

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// zoektPage is how many lines zoekt is asked to show, as on a page of roost's.
const zoektPage = 30

// Zoekt is a running zoekt-webserver that has one checkout's index.
type Zoekt struct{ address string }

// StartZoekt indexes the checkout's HEAD and serves it. The limits on a file's size and
// trigrams are lifted, so that zoekt searches the same files as the others.
func StartZoekt(ctx context.Context, sandbox work.Sandbox, indexer, server string) (Zoekt, error) {
	index := "-index=" + filepath.Join(sandbox.Home, "zoekt")
	if _, err := sandbox.Command([]string{indexer, index, "-disable_ctags", "-file_limit=100000000", "-max_trigram_count=10000000", sandbox.Checkout}).Output(ctx); err != nil {
		return Zoekt{}, err
	}
	address, err := process.FreeAddress(ctx)
	if err != nil {
		return Zoekt{}, err
	}
	if _, err := sandbox.Command([]string{server, index, "-rpc", "-listen=" + address}).Start(ctx, sandbox.Stderr); err != nil {
		return Zoekt{}, err
	}
	// It listens while it still loads the index.
	return Zoekt{address}, errors.Join(process.AwaitListener(ctx, address), process.AwaitIdle(ctx))
}

// Search gives a page of the lines that match, their total, and the time up to the reply's last byte.
func (z Zoekt) Search(ctx context.Context, text sample.Text) (page []sample.Site, total int, elapsed time.Duration, err error) {
	pattern, sensitive := text.Pattern, "yes"
	if !text.Regex {
		pattern = regexp.QuoteMeta(pattern)
	} else if rest, ok := strings.CutPrefix(pattern, "(?i)"); ok {
		pattern, sensitive = rest, "no"
	}
	query := "case:" + sensitive + ` content:"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `"`
	body, _ := json.Marshal(mcp.Object{"Q": query, "Opts": mcp.Object{"MaxMatchDisplayCount": zoektPage}}) // it holds only plain values
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+z.address+"/api/search", bytes.NewReader(body))
	if err != nil {
		return nil, 0, 0, err
	}
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	elapsed = time.Since(start)
	var reply struct {
		Result struct {
			MatchCount int
			Files      []struct {
				FileName    string
				LineMatches []struct{ LineNumber int }
			}
		}
	}
	if err := errors.Join(err, json.Unmarshal(body, &reply)); err != nil || response.StatusCode != http.StatusOK {
		return nil, 0, 0, errors.Join(err, fmt.Errorf("zoekt answered %s with %.200s", query, body))
	}
	for _, file := range reply.Result.Files {
		for _, match := range file.LineMatches {
			page = append(page, sample.Site{Path: file.FileName, Line: match.LineNumber})
		}
	}
	return page, reply.Result.MatchCount, elapsed, nil
}
