package orgs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/protocol"
)

const (
	unresponsiveServices = 20
	// phase is how long queries are timed for, which is well within a proof's deadline.
	phase = 2 * time.Second
)

// unresponsive times a code query before, while and after launches wait for their proofs.
func (b bench) unresponsive(ctx context.Context) (rows [][]string, err error) {
	asked := make(chan struct{}, unresponsiveServices)
	token := filepath.Join(b.Home, "token")
	files := map[string]mcp.Object{}
	for i := range unresponsiveServices {
		service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			asked <- struct{}{}
			<-r.Context().Done()
		}))
		defer service.Close()
		files[fmt.Sprint("orgs/org", i)] = mcp.Object{
			"orgVersion": 1, "services": mcp.Object{"gitea": mcp.Object{"origin": service.URL}},
			"roles": mcp.Object{"own": mcp.Object{"definition": "research", "credentials": mcp.Object{"gitea": mcp.Object{"file": token}}}},
		}
	}
	err = errors.Join(b.configure(files), os.WriteFile(token, []byte("a-made-up-token"), 0o600))
	clients := make([]*mcp.Client, unresponsiveServices+1)
	for i := 0; i < len(clients) && err == nil; i++ {
		if clients[i], err = b.connect(ctx); err == nil {
			err = clients[i].Decode(mcp.Call{Tool: "status"}, new(any))
		}
	}
	rows = [][]string{{"`search`", "calls", "p50, µs", "p99, µs"}}
	timeQueries := func(when string) error {
		row, err := queries(clients[unresponsiveServices], when)
		rows = append(rows, row)
		return err
	}
	if err == nil {
		err = errors.Join(process.AwaitIdle(ctx), timeQueries("before"))
	}
	if err != nil {
		return nil, err
	}

	launches, waiting := errgroup.WithContext(ctx)
	for i := range unresponsiveServices {
		launches.Go(func() error {
			result, err := clients[i].Call(mcp.Call{Tool: "agent_launch", Arguments: mcp.Object{"org": fmt.Sprint("org", i), "instance": "own"}})
			if err == nil && !strings.HasPrefix(result.Text, string(protocol.ServiceUnavailable)) {
				err = fmt.Errorf("a launch should have met its deadline, but got: %s", result.Text)
			}
			return err
		})
	}
	for range unresponsiveServices {
		select {
		case <-asked:
		case <-waiting.Done():
		}
	}
	err = errors.Join(timeQueries(fmt.Sprintf("while %d proofs wait", unresponsiveServices)), launches.Wait(), timeQueries("after"))
	return rows, err
}

func queries(client *mcp.Client, when string) (row []string, err error) {
	var micros []float64
	for start := time.Now(); time.Since(start) < phase; {
		result, err := client.Call(mcp.Call{Tool: "search", Arguments: mcp.Object{"query": "ExecuteC", "mode": "symbol"}})
		if err != nil {
			return nil, err
		} else if result.Refused {
			return nil, errors.New(result.Text)
		}
		micros = append(micros, 1e3*stats.Milliseconds(result.Elapsed))
	}
	return []string{when, fmt.Sprint(len(micros)), fmt.Sprintf("%.0f", stats.Percentile(micros, 50)), fmt.Sprintf("%.0f", stats.Percentile(micros, 99))}, nil
}
