package converter

// space decides where the text had spaces, which a Penn tree does not record:
// everywhere but inside brackets and quotes, around hyphens, and before
// closing punctuation and clitics.
func (s *sentence) space() {
	for w := range s.all() {
		next := s.at(w, 1)
		w.spaceAfter = next == nobody || next.label == "goeswith" || !opens(w) && !closes(w, next)
	}
}

func opens(w *word) bool {
	switch w.tag {
	case "``", "-LRB-", "$", "#":
		return true
	case "HYPH":
		return len(w.form) == 1
	}
	return false
}

func closes(before, w *word) bool {
	switch w.tag {
	case "''", "-RRB-", ",", ".", "POS":
		return w.form[0] != '-' && w.form != "–" && w.form != "—"
	case "HYPH":
		return len(w.form) == 1
	case ":":
		return w.form == ":" || w.form == ";"
	}
	switch w.lower {
	case "n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "%":
		return true
	case "na", "ta":
		return before.lower == "gon" || before.lower == "wan" || before.lower == "got"
	}
	return false
}

// appendText appends the words with the spaces between them.
func (s *sentence) appendText(b []byte) []byte {
	for w := range s.all() {
		b = append(b, w.form...)
		if w.spaceAfter && w.id < len(s.words)-1 {
			b = append(b, ' ')
		}
	}
	return b
}
