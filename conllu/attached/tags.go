package attached

import (
	"fmt"
	"strings"
)

// The attribute XML has the source's tags that open before a word, and then those
// that close after it. An element often runs on into other sentences.

func followTags(e *edit, name string) {
	carried := "" // from deleted words, to the next
	for i, row := range e.before.Nodes {
		value, p := row.Values[name], e.to[i]
		switch {
		case p == Elsewhere:
		case p == Deleted:
			closers, openers, within := unpaired(value)
			if within != "" {
				e.say("the element %.40s around %.40q is gone", within, row.Form)
			}
			previous, next := e.neighbour(i, -1), e.neighbour(i, 1)
			switch {
			case previous == nil || carried != "":
				carried += closers + openers
			case next == nil:
				previous.Values[name] += closers + openers
			default:
				previous.Values[name] += closers
				carried += openers
			}
		case !row.Empty || value != "":
			at := strings.Index(value+"</", "</")
			e.after.Nodes[p.First].Values[name] += carried + value[:at]
			e.after.Nodes[p.Last].Values[name] += value[at:]
			carried = ""
		}
	}
}

// unpaired returns the tags of a value that close earlier elements, those that it
// leaves open, and the first that it both opens and closes.
func unpaired(value string) (closers, openers, within string) {
	var open []string
	for tag := range strings.SplitAfterSeq(value, ">") {
		switch closes := strings.HasPrefix(tag, "</"); {
		case closes && len(open) > 0:
			within, open = open[len(open)-1], open[:len(open)-1]
		case closes:
			closers += tag
		default:
			open = append(open, tag)
		}
	}
	return closers, strings.Join(open, ""), within
}

// tagUnits gives the tags that the sentence leaves to others to pair.
func tagUnits(s *Sentence, name string) []string {
	var all strings.Builder
	for _, row := range s.Nodes {
		all.WriteString(row.Values[name])
	}
	closers, openers, _ := unpaired(all.String())
	return []string{fmt.Sprint(closers, openers)}
}
