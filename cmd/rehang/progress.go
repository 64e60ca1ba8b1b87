package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"rehang/internal/report"
	"rehang/tui"
)

// A progress shows on standard error how far a long job has come: a bar in a
// terminal, and an occasional line in a log. Quick jobs show nothing.
type progress struct {
	label    string
	terminal bool
	styled   io.Writer // standard error, in the colours that it has
	started  time.Time

	mu    sync.Mutex
	next  time.Time // when to draw again
	drawn bool
}

func newProgress(label string) *progress {
	p := &progress{label: label, terminal: isTerminal(os.Stderr), started: time.Now()}
	p.styled = &colorprofile.Writer{Forward: os.Stderr, Profile: colorprofile.Env(os.Environ())}
	p.next = p.started.Add(max(p.interval(), 500*time.Millisecond))
	return p
}

func (p *progress) interval() time.Duration {
	if p.terminal {
		return 100 * time.Millisecond
	}
	return 15 * time.Second
}

// update reports the share done, from 0 to 1, or a negative share if the total
// is unknown. It may be called often, from any goroutine.
func (p *progress) update(share float64, detail string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	p.next = now.Add(p.interval())
	line := p.label
	share = min(share, 1)
	if share > 0 {
		if p.terminal {
			line += " " + tui.Bar(share, 24)
		}
		left := time.Duration(float64(now.Sub(p.started)) * (1 - share) / share)
		line += fmt.Sprintf(" %3.0f%%, %v left", 100*share, left.Round(time.Second))
	}
	if detail != "" {
		line += " · " + report.Safe(detail)
	}
	if !p.terminal {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		line = ansi.Truncate(line, width-1, "…")
	}
	fmt.Fprint(p.styled, "\r", line)
	fmt.Fprint(os.Stderr, ansi.EraseLineRight)
	p.drawn = true
}

// clear removes the bar, so that a message can be printed.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
		p.drawn = false
	}
}
