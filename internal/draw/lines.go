package draw

import "cmp"

// A Pen gives the styles of a tree's lines.
type Pen struct{ Plain, Lit Style }

// arms is the set of lines that leave a cell.
type arms uint8

const (
	up arms = 1 << iota
	down
	left
	right
)

// The characters for each set of arms.
var (
	light = [16]string{"", "│", "│", "│", "─", "╯", "╮", "┤", "─", "╰", "╭", "├", "─", "┴", "┬", "┼"}
	heavy = [16]string{"", "┃", "┃", "┃", "━", "┛", "┓", "┫", "━", "┗", "┏", "┣", "━", "┻", "┳", "╋"}
)

// mixed returns the character for a lit line that a plain one meets.
func mixed(all, lit arms) string {
	switch all {
	case up | down | right:
		return [16]string{up | down: "┠", up | right: "┡", down | right: "┢", up | down | right: "┣"}[lit]
	case left | right | down:
		return [16]string{left | right: "┯", left | down: "┱", right | down: "┲"}[lit]
	case up | down | left | right:
		return [16]string{up | down: "╂", left | right: "┿"}[lit]
	}
	return ""
}

// A joint is a cell of a line drawing. A lit line is drawn heavy, so that it can be followed without colour.
type joint struct {
	plain, lit arms
	tip        string // an arrowhead, which replaces the lines
}

// A sketch collects the lines that fall inside a grid and joins them where they meet.
type sketch struct {
	g      Grid
	dx, dy int // what is added to a position to place it on the grid
	joints []joint
}

func newSketch(g Grid, dx, dy int) *sketch {
	return &sketch{g, dx, dy, make([]joint, g.W*g.H)}
}

// mark adds arms or an arrowhead to a cell.
func (s *sketch) mark(x, y int, a arms, tip string, lit bool) {
	x, y = x+s.dx, y+s.dy
	if x < 0 || y < 0 || x >= s.g.W || y >= s.g.H {
		return
	}
	j := &s.joints[y*s.g.W+x]
	j.plain |= a
	if lit {
		j.lit |= a
	}
	if tip != "" {
		j.tip = tip
	}
}

// across draws a line in row y between two columns.
func (s *sketch) across(x0, x1, y int, lit bool) {
	for x := max(min(x0, x1), -s.dx-1); x < min(max(x0, x1), s.g.W-s.dx); x++ {
		s.mark(x, y, right, "", lit)
		s.mark(x+1, y, left, "", lit)
	}
}

// upright draws a line in column x between two rows.
func (s *sketch) upright(x, y0, y1 int, lit bool) {
	for y := max(min(y0, y1), -s.dy-1); y < min(max(y0, y1), s.g.H-s.dy); y++ {
		s.mark(x, y, down, "", lit)
		s.mark(x, y+1, up, "", lit)
	}
}

// ink puts the sketch on its grid.
func (s *sketch) ink(pen Pen) {
	for i, j := range s.joints {
		char, st := light[j.plain], pen.Plain
		if j.lit != 0 {
			char, st = cmp.Or(mixed(j.plain, j.lit), heavy[j.lit]), pen.Lit
		}
		if j.tip != "" {
			char = j.tip
		}
		if char != "" {
			s.g.set(i%s.g.W, i/s.g.W, char, 1, st)
		}
	}
}
