// Package progress shows how far a long job has come.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"rehang/cmd/rehang/internal/console"
	"rehang/internal/report"
	"rehang/tui/widget"
)

// A Bar shows on standard error how far a long job has come: a bar in a
// terminal, and an occasional line in a log. Quick jobs show nothing.
type Bar struct {
	label    string
	terminal bool
	styled   io.Writer // standard error, in the colours that it has
	started  time.Time

	mu    sync.Mutex
	next  time.Time // when to draw again
	drawn bool
}

// New returns the bar of a job that begins now.
func New(label string) *Bar {
	b := &Bar{label: label, terminal: console.IsTerminal(os.Stderr), started: time.Now()}
	b.styled = &colorprofile.Writer{Forward: os.Stderr, Profile: colorprofile.Env(os.Environ())}
	b.next = b.started.Add(max(b.interval(), 500*time.Millisecond))
	return b
}

func (b *Bar) interval() time.Duration {
	if b.terminal {
		return 100 * time.Millisecond
	}
	return 15 * time.Second
}

// Update reports the share done, from 0 to 1, or a negative share if the total
// is unknown. It may be called often, from any goroutine.
func (b *Bar) Update(share float64, detail string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Before(b.next) {
		return
	}
	b.next = now.Add(b.interval())
	line := b.label
	share = min(share, 1)
	if share > 0 {
		if b.terminal {
			line += " " + widget.Bar(share, 24)
		}
		left := time.Duration(float64(now.Sub(b.started)) * (1 - share) / share)
		line += fmt.Sprintf(" %3.0f%%, %v left", 100*share, left.Round(time.Second))
	}
	if detail != "" {
		line += " · " + report.Safe(detail)
	}
	if !b.terminal {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		line = ansi.Truncate(line, width-1, "…")
	}
	fmt.Fprint(b.styled, "\r", line)
	fmt.Fprint(os.Stderr, ansi.EraseLineRight)
	b.drawn = true
}

// Clear removes the bar, so that a message can be printed.
func (b *Bar) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
		b.drawn = false
	}
}

// Stages shows a bar for each stage of a job in turn. It is not for concurrent use.
type Stages struct{ bar *Bar }

// Update is [Bar.Update] for the bar of a stage.
func (s *Stages) Update(stage string, share float64, detail string) {
	if s.bar == nil || s.bar.label != stage {
		s.Clear()
		s.bar = New(stage)
	}
	s.bar.Update(share, detail)
}

// Clear removes the present bar, if there is one.
func (s *Stages) Clear() {
	if s.bar != nil {
		s.bar.Clear()
	}
}
