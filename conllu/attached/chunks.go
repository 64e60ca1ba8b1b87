package attached

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Chunks, such as names, are labelled a word at a time: B-PER begins one, I-PER
// continues it, and O is outside any.
const chunked = "NER"

var chunkLabel = regexp.MustCompile(`^(O|[BI](-.+)?)$`)

// chunks returns, for each node, the first node of its chunk, or -1.
func (s *Sentence) chunks(name string) []int {
	starts, open := make([]int, len(s.Nodes)), -1
	for i, row := range s.Nodes {
		switch label := row.Values[name]; {
		case row.Empty:
			starts[i] = -1
			continue
		case label == "" || label == "O":
			open = -1
		case label[0] == 'B' || open < 0 || s.Nodes[open].Values[name][1:] != label[1:]:
			open = i
		}
		starts[i] = open
	}
	return starts
}

func followChunks(e *edit, name string) {
	old, open := e.before.chunks(name), -1
	label := func(i int) string { return e.before.Nodes[i].Values[name] }
	chunkOf := func(j int) int {
		if k := slices.IndexFunc(e.from[j], func(i int) bool { return old[i] >= 0 }); k >= 0 {
			return old[e.from[j][k]]
		}
		return -1
	}
	for j, row := range e.after.Nodes {
		chunk := chunkOf(j)
		if len(e.from[j]) == 0 && j+1 < len(e.from) && chunkOf(j+1) == open && !row.Empty {
			chunk = open
		}
		switch {
		case chunk >= 0 && chunk == open:
			row.Values[name] = "I" + label(chunk)[1:]
		case chunk >= 0 && e.from[j][0] == chunk:
			row.Values[name] = label(chunk)
		case chunk >= 0:
			row.Values[name] = "B" + label(chunk)[1:]
		case len(e.from[j]) > 0:
			row.Values[name] = label(e.from[j][0])
		case row.Empty:
		case !e.before.all(name, func(value string) bool { return value != "O" }):
			row.Values[name] = "O"
		case strings.HasSuffix(name, "BILabel"): // every word is in some chunk
			row.Values[name] = "B"
		}
		if !row.Empty {
			open = chunk
		}
		if slices.ContainsFunc(e.from[j], func(i int) bool { return old[i] >= 0 && label(old[i])[1:] != label(chunk)[1:] }) {
			e.say("%s could keep only %s=%s", e.after.quote(j), name, row.Values[name])
		}
	}
}

// chunkUnits lists the chunks that begin with I, which a merge must not make.
func chunkUnits(s *Sentence, name string) (units []string) {
	for i, start := range s.chunks(name) {
		if label := s.Nodes[i].Values[name]; start == i && label[0] == 'I' {
			units = append(units, fmt.Sprint(label, i))
		}
	}
	return units
}
