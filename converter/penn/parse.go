package penn

const (
	letter = iota
	space
	bracket
)

var class = [256]uint8{' ': space, '\t': space, '\n': space, '\r': space, '\f': space, '\v': space, '(': bracket, ')': bracket}

// parse builds in t the tree of text, which scan returned. Labels share the
// memory of text. Brackets with nothing in them are dropped.
func (r *Reader) parse(t *Tree, text string, at place) error {
	if !isText(text) {
		return r.errorf(at.line, notText, "the tree that opens here")
	}
	t.Reset()
	t.Line, t.Number = at.line, at.number
	var open *Node
	depth, words, brackets := 0, 0, 0
	wordAt := -1 // a bracket that has turned out to begin a word
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case class[c] == space:
			i++
		case c == '(' && i != wordAt:
			start := i
			atMargin := i > 0 && text[i-1] == '\n'
			i++
			for i < len(text) && class[text[i]] == space {
				i++
			}
			label := token(text[i:])
			i += len(label)
			if i < len(text) && text[i] == ')' && holdsWord(text[start:], open) {
				i, wordAt = start, start
				continue
			}
			n := t.NewNode(label)
			depth, brackets = depth+1, brackets+1
			switch {
			case depth > MaxDepth:
				return r.errorf(at.line, "the tree that opens here nests more than %d brackets deep: look for missing ')'", MaxDepth)
			case brackets > MaxBrackets:
				return r.errorf(at.line, tooMany, MaxBrackets, "brackets")
			case open == nil:
				t.Root = n
			case atMargin && words > 0 && (label == "" || label == "ROOT" || label == "TOP"):
				return r.errorf(at.line, unclosed) // the next tree has begun
			default:
				open.Append(n)
			}
			open = n
		case c == ')':
			i, depth = i+1, depth-1
			closed := open
			if open = open.Parent; closed.First == nil && open != nil {
				closed.Detach()
			}
		default:
			word := token(text[i:])
			if c == '[' && open.First == nil && phraseScore.MatchString(text[i:]) {
				i += len(word)
				continue
			}
			length := len(word)
			if i+length < len(text) && text[i+length] == '(' {
				length = bracketedWord(text[i:])
				word = escaper.Replace(text[i : i+length])
			}
			i += length
			words++
			if words > MaxWords {
				return r.errorf(at.line, tooMany, MaxWords, "words")
			}
			open.Append(t.NewNode(word))
		}
	}
	return nil
}

// token returns the label or word that s begins with.
func token(s string) string {
	for i := range len(s) {
		if class[s[i]] != letter {
			return s[:i]
		}
	}
	return s
}
