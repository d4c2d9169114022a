package render

import "fmt"

// Chart is bars of one series, or lines of values from 0 to 100.
type Chart struct {
	Bars   bool
	Unit   string
	Labels []string
	Series []Series
}

// Series has a value for each label. Nil is unknown.
type Series struct {
	Name   string
	Values []*float64
}

func (c *Chart) plot(label string, values ...*float64) {
	c.Labels = append(c.Labels, label)
	for i, value := range values {
		c.Series[i].Values = append(c.Series[i].Values, value)
	}
}

// The plot's place in the SVG's view box of 520 by 210.
const (
	plotLeft, plotWidth    = 40.0, 470.0
	plotBottom, plotHeight = 184.0, 160.0
	mostLabels             = 10
)

// drawing is a chart in SVG coordinates.
type drawing struct {
	Grid, Labels, Bars []mark
	Lines              []line
}

type mark struct {
	X, Y, Width, Height int
	Text                string
}

type line struct {
	Name, Points string
	Dots         []mark
}

func (c *Chart) draw() drawing {
	var d drawing
	slot := plotWidth / float64(len(c.Labels))
	x := func(i int) int { return int(plotLeft + slot*(float64(i)+0.5)) }
	for i := 0; i < len(c.Labels); i += (len(c.Labels) + mostLabels - 1) / mostLabels {
		d.Labels = append(d.Labels, mark{X: x(i), Text: c.Labels[i]})
	}
	if c.Bars {
		d.Bars = bars(c.Series[0].Values, x, int(slot*0.8))
		return d
	}
	y := func(value float64) int { return int(plotBottom - plotHeight*value/100) }
	for value := 0.0; value <= 100; value += 25 {
		d.Grid = append(d.Grid, mark{Y: y(value), Text: fmt.Sprint(value, c.Unit)})
	}
	for _, series := range c.Series {
		l := line{Name: series.Name}
		for i, value := range series.Values {
			if value != nil {
				l.Points += fmt.Sprintf("%d,%d ", x(i), y(*value))
				l.Dots = append(l.Dots, mark{X: x(i), Y: y(*value), Text: fmt.Sprintf("%s: %.1f", series.Name, *value)})
			}
		}
		d.Lines = append(d.Lines, l)
	}
	return d
}

func bars(values []*float64, x func(int) int, width int) (marks []mark) {
	most := 1.0
	for _, value := range values {
		most = max(most, *value)
	}
	for i, value := range values {
		if *value > 0 {
			height := max(int(plotHeight**value/most), 2)
			marks = append(marks, mark{x(i), int(plotBottom) - height, width, height, whole(value)})
		}
	}
	return marks
}
