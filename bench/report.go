package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// quantile picks from the values that of gives for the items, of which there must be some.
func quantile[T any, V cmp.Ordered](items []T, q float64, of func(T) V) V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = of(item)
	}
	slices.Sort(values)
	return values[min(int(q*float64(len(values))), len(values)-1)]
}

func median[V cmp.Ordered](values []V) V { return quantile(values, 0.5, func(v V) V { return v }) }

func micros(d time.Duration) string { return fmt.Sprintf("%.0f", d.Seconds()*1e6) }
func millis(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1e3) }
func megabytes(bytes uint64) string { return fmt.Sprintf("%.0f", float64(bytes)/1e6) }

func ratio[V ~int64 | ~uint64](value, base V) string {
	if base <= 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f×", float64(value)/float64(base))
}

// table starts a table in Markdown, which reads well enough in a terminal.
func (r *rig) table(title string, columns ...string) {
	fmt.Fprintf(r.out, "\n### %s\n\n", title)
	r.row(columns...)
	fmt.Fprintf(r.out, "|---|%s\n", strings.Repeat("--:|", len(columns)-1))
}

func (r *rig) row(cells ...string) { fmt.Fprintf(r.out, "| %s |\n", strings.Join(cells, " | ")) }

func (r *rig) note(format string, args ...any) { fmt.Fprintf(r.out, "\n"+format+"\n", args...) }

// medians takes each figure's median over the rounds.
func medians(samples []sample) sample {
	return sample{
		cpu:   quantile(samples, 0.5, func(s sample) time.Duration { return s.cpu }),
		p50:   quantile(samples, 0.5, func(s sample) time.Duration { return s.p50 }),
		p99:   quantile(samples, 0.5, func(s sample) time.Duration { return s.p99 }),
		first: quantile(samples, 0.5, func(s sample) time.Duration { return s.first }),
		peak:  quantile(samples, 0.5, func(s sample) uint64 { return s.peak }),
	}
}

// printComparison expects the direct way first.
func (r *rig) printComparison(w workload, contenders []*contender) {
	base := medians(contenders[0].samples)
	added := map[string]sample{}
	for _, c := range contenders[1:] {
		if c.err == nil {
			m := medians(c.samples)
			added[c.name] = sample{m.cpu, m.p50 - base.p50, m.p99 - base.p99, m.first - base.first, m.peak}
		}
	}
	columns := []struct {
		title string
		shown bool
		cell  func(sample) string
	}{
		{"CPU µs", true, func(s sample) string { return micros(s.cpu) }},
		{"of bare", true, func(s sample) string { return ratio(s.cpu, added[bare].cpu) }},
		{"of mitmproxy", true, func(s sample) string { return ratio(s.cpu, added[mitmproxy].cpu) }},
		// A slow stream ends when the upstream says, whatever the proxy does.
		{"Added p50 µs", !w.slow, func(s sample) string { return micros(s.p50) }},
		{"of mitmproxy", !w.slow, func(s sample) string { return ratio(s.p50, added[mitmproxy].p50) }},
		{"Added p99 µs", !w.slow, func(s sample) string { return micros(s.p99) }},
		{"Added to first event µs", w.streamed, func(s sample) string { return micros(s.first) }},
		{"Peak MB", true, func(s sample) string { return megabytes(s.peak) }},
	}
	titles, rows := []string{"Subject"}, map[string][]string{}
	for _, column := range columns {
		if column.shown {
			titles = append(titles, column.title)
			for name, s := range added {
				rows[name] = append(rows[name], column.cell(s))
			}
		}
	}
	r.table(w.title, titles...)
	for _, c := range contenders {
		if cells := rows[c.name]; cells != nil {
			r.row(append([]string{c.name}, cells...)...)
		}
	}
	for _, c := range contenders {
		if c.err != nil {
			r.note("Skipped %s: %v", c.name, c.err)
		}
	}
}
