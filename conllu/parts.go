package conllu

import (
	"iter"
	"strings"
)

// Parts divides the input, between sentences, into runs of about size bytes
// and yields a Reader for each. They can be used at the same time, and
// together they read and report just what r would have. They have r's
// settings. The last is r itself.
func (r *Reader) Parts(size int) iter.Seq[*Reader] {
	return func(yield func(*Reader) bool) {
		r.start()
		for l := &r.lines; l.src != nil && len(l.rest) <= MaxSentenceBytes; {
			l.fill(size)
			end := lastBreak(l.rest)
			if end == 0 || l.src == nil {
				continue
			}
			part := *r
			part.lines, part.s, part.ends = lines{rest: l.rest[:end], number: l.number}, Sentence{}, nil
			r.skip(end)
			if !yield(&part) {
				return
			}
		}
		yield(r)
	}
}

// lastBreak returns the offset after the last empty line that follows a row, or 0.
func lastBreak(text string) int {
	blank := 0 // the end of the following line, if that is empty
	for end := strings.LastIndexByte(text, '\n') + 1; end > 0; {
		start := strings.LastIndexByte(text[:end-1], '\n') + 1
		switch line := text[start:end]; {
		case line == "\n" || line == "\r\n":
			blank = end
		case blank > 0 && strings.TrimSpace(line) != "" && strings.TrimPrefix(line, "\ufeff")[0] != '#':
			return blank
		default:
			blank = 0
		}
		end = start
	}
	return 0
}

// skip passes whole sentences, noting only what bears on the ones after them.
func (r *Reader) skip(n int) {
	text := r.lines.rest[:n]
	r.lines.rest = r.lines.rest[n:]
	r.lines.number += strings.Count(text, "\n")
	r.sawCR, r.marked = r.sawCR || strings.Contains(text, "\r\n"), false
	if !strings.Contains(text, columnsKey) {
		return
	}
	quiet := Reader{lines: lines{rest: text}, columns: r.columns, Exhaustive: r.Exhaustive}
	for quiet.err == nil {
		_, _ = quiet.read() // the part's own reader reports what is wrong
	}
	r.columns = quiet.columns
}
