package attached

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Chunks, such as names, are labelled a word at a time: B-PER begins one, I-PER
// continues it, and O is outside any. Some tools, such as Stanza, also mark the
// ends: E-PER is a chunk's last word, and S-PER its only one.
const chunked = "NER"

var chunkLabel = regexp.MustCompile(`^(O|[BI](-.+)?|[ES]-.+)$`)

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
		case label[0] == 'B' || label[0] == 'S' || open < 0 || s.Nodes[open].Values[name][1:] != label[1:]:
			open = i
		}
		if starts[i] = open; isEnd(row.Values[name]) {
			open = -1
		}
	}
	return starts
}

func isEnd(label string) bool { return strings.IndexAny(label, "ES") == 0 }

func (s *Sentence) marksEnds(name string) bool {
	return slices.ContainsFunc(s.Nodes, func(row *Row) bool { return isEnd(row.Values[name]) })
}

// withEnds returns the nodes' labels as they should be where ends are marked.
func (s *Sentence) withEnds(name string) []string {
	starts, labels := s.chunks(name), make([]string, len(s.Nodes))
	for i, row := range s.Nodes {
		if labels[i] = row.Values[name]; starts[i] < 0 {
			continue
		}
		letters := "IB"
		if !slices.Contains(starts[i+1:], starts[i]) {
			letters = "ES"
		}
		if starts[i] == i {
			letters = letters[1:]
		}
		labels[i] = letters[:1] + labels[i][1:]
	}
	return labels
}

// followChunks leaves each label with its word if the chunks' ends do not tally, as
// when some labels are on multiword tokens.
func followChunks(e *edit, name string) {
	if !e.before.marksEnds(name) {
		relabelChunks(e, name)
		return
	}
	if chunkUnits(e.before, name) != nil {
		followPlain(e, name)
		return
	}
	relabelChunks(e, name)
	for j, label := range e.after.withEnds(name) {
		e.after.Nodes[j].Values[name] = label
	}
}

// relabelChunks gives the new nodes labels that mark no ends.
func relabelChunks(e *edit, name string) {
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
		case chunk >= 0 && e.from[j][0] == chunk && !isEnd(label(chunk)):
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

// chunkUnits lists the chunks that begin with I or whose end is mismarked, which a merge must not make.
func chunkUnits(s *Sentence, name string) (units []string) {
	var ended []string
	if s.marksEnds(name) {
		ended = s.withEnds(name)
	}
	for i, start := range s.chunks(name) {
		if label := s.Nodes[i].Values[name]; start == i && label[0] == 'I' || ended != nil && ended[i] != label {
			units = append(units, fmt.Sprint(label, i))
		}
	}
	return units
}
