package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wirescore/wirescore/bench/internal/load"
	"github.com/wirescore/wirescore/internal/freeport"
)

// soakMix is how often each kind of session starts: about 180 requests a second in all.
var soakMix = []struct {
	every   time.Duration
	session func(uint64) load.Session
}{
	{10 * time.Millisecond, smallCall},
	{100 * time.Millisecond, fastStream},
	{2 * time.Second, longConversation},
	{500 * time.Millisecond, mcpSession},
}

func (r *rig) rest(ctx context.Context) error {
	in, err := r.startServe(ctx, freeport.Address())
	if err != nil {
		return err
	}
	defer in.end()
	time.Sleep(time.Duration(r.scale * float64(3*time.Second)))
	used, err := in.usage()
	r.table("At rest", "Subject", "Resident MB")
	r.row(serving, megabytes(used.resident))
	return err
}

// soak keeps `serve` under a steady mixed load, and reads its memory ten times.
func (r *rig) soak(ctx context.Context) (err error) {
	httpAddress := freeport.Address()
	in, err := r.startServe(ctx, httpAddress)
	if err != nil {
		return err
	}
	defer in.end()
	p := &player{}
	if p.client, err = r.client(in); err != nil {
		return err
	}
	defer p.client.Close()

	group, loading := errgroup.WithContext(ctx)
	start := time.Now()
	for kind, mix := range soakMix {
		group.Go(func() (err error) {
			for i := time.Duration(0); err == nil && i*mix.every < r.soakTime && time.Since(start) < r.soakTime; i++ {
				time.Sleep(time.Until(start.Add(i * mix.every)))
				err = p.play(loading, mix.session(uint64(kind)<<32|uint64(i)))
			}
			return err
		})
	}
	group.Go(func() error { return r.watchMemory(loading, in, httpAddress, start) })
	if err := group.Wait(); err != nil {
		return err
	}
	used, err := in.finish(ctx, p.sent)
	if err == nil {
		r.note("%d requests in %d runs, all stored whole, for %.1f s of CPU.", len(p.timings), p.sent.runs, used.cpu.Seconds())
	}
	return err
}

func (r *rig) watchMemory(ctx context.Context, in *instance, httpAddress string, start time.Time) error {
	const readings = 10
	r.table("Soak of serve", "After", "Resident MB", "Peak MB", "Open runs", "Goroutines")
	for i := range time.Duration(readings) {
		after := r.soakTime * (i + 1) / readings
		select {
		case <-time.After(time.Until(start.Add(after))):
		case <-ctx.Done():
			return ctx.Err()
		}
		metrics, err := get(ctx, "http://"+httpAddress+"/metrics")
		used, usageErr := in.usage()
		if err := errors.Join(err, usageErr); err != nil {
			return err
		}
		if dropped := total(metrics, "wirescore_dropped_total") + total(metrics, "wirescore_proxy_dropped_total"); dropped > 0 {
			return fmt.Errorf("after %v, serve had dropped %d items", after, dropped)
		}
		r.row(after.String(), megabytes(used.resident), megabytes(used.peak),
			strconv.Itoa(total(metrics, "wirescore_proxy_open_runs")), strconv.Itoa(total(metrics, "go_goroutines")))
	}
	return nil
}

func get(ctx context.Context, url string) (string, error) {
	return fetch(ctx, http.MethodGet, url, nil)
}

// fetch sends protobuf, if anything, and wants a 200.
func fetch(ctx context.Context, method, url string, body io.Reader) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s: %.200s", url, response.Status, reply)
	}
	return string(reply), err
}

// total adds up the Prometheus series that start with prefix and hold every one of the labels.
func total(metrics, prefix string, labels ...string) int {
	var sum float64
	for line := range strings.Lines(metrics) {
		matches := strings.HasPrefix(line, prefix)
		for _, label := range labels {
			matches = matches && strings.Contains(line, label)
		}
		if matches {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			sum += value
		}
	}
	return int(sum)
}
