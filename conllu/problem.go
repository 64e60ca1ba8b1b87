package conllu

import (
	"fmt"
	"slices"
	"strings"
)

// A Problem is something that a [Reader] met that is not valid CoNLL-U.
type Problem struct {
	File    string
	Line    int
	Check   string // the UD validator's name for it, such as "number-of-columns"
	Message string
	Tidied  bool // it could be read only one way, and was; otherwise the sentence is refused
}

// Error returns "FILE:LINE: message".
func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// Problems is the error for sentences that were refused: one problem a line.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// maxProblems is how many tidied problems, and how many others, are reported of one sentence.
const maxProblems = 100

const (
	notText = "this is not UTF-8 text; save the file as UTF-8, or unpack it if it is compressed"
	bareCR  = "lines end in a bare carriage return; save the file with LF or CR LF line ends"
)

// stage orders the refusals. One of a later stage may be a mere consequence of
// an earlier one, as a gap in the IDs is of a line that could not be read.
func (p Problem) stage() int {
	switch p.Check {
	case "number-of-columns":
		return 1
	case "invalid-word-id", "word-id-sequence", "word-interval-out", "reversed-word-interval", "misplaced-word-interval", "misplaced-empty-node":
		return 2
	case "overlapping-word-intervals":
		return 3
	case "invalid-head", "unknown-head", "mwt-nonempty-field", "empty-node-nonempty-field":
		return headStage
	}
	return 0
}

const headStage = 4

// giveUp reports the refusals of the earliest stage, and returns the first.
func (r *Reader) giveUp() (*Sentence, error) {
	first := slices.MinFunc(r.refused, func(a, b Problem) int { return a.stage() - b.stage() })
	for _, p := range r.refused {
		if r.Report != nil && (p == first || r.Exhaustive && p.stage() == first.stage()) {
			r.Report(p)
		}
	}
	if r.Exhaustive && first.stage() == headStage {
		return &r.s, Problems{first}
	}
	return nil, Problems{first}
}

func (r *Reader) tidy(check, message string) { r.tidyAt(r.lines.number, check, message) }

func (r *Reader) tidyAt(line int, check, message string) {
	r.tidied++
	if r.Report != nil && r.tidied <= maxProblems {
		r.Report(Problem{r.name, line, check, message, true})
	}
}

func (r *Reader) refuse(check, format string, args ...any) {
	r.refuseAt(r.lines.number, check, format, args...)
}

func (r *Reader) refuseAt(line int, check, format string, args ...any) {
	if len(r.refused) == maxProblems {
		return
	}
	p := Problem{File: r.name, Line: line, Check: check, Message: fmt.Sprintf(format, args...)}
	if id := r.s.ID(); id != "" {
		p.Message = fmt.Sprintf("sentence %.80s: %s", id, p.Message)
	}
	r.refused = append(r.refused, p)
}
