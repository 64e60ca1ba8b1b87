package segment

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rehang/conllu"
)

// treebank makes sentences of lines in which a space parts tokens, a bar parts
// tokens with no space between them, an underscore is a space in a word, and
// "del=de+el" is a multiword token.
func treebank(copies int, lines ...string) (sentences []*conllu.Sentence) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range copies * len(lines) {
		s := new(conllu.Sentence)
		for chunk := range strings.FieldsSeq(lines[rng.IntN(len(lines))]) {
			tokens := strings.Split(strings.ReplaceAll(chunk, "_", " "), "|")
			for i, token := range tokens {
				form, words, multiword := strings.Cut(token, "=")
				w := conllu.Word{Form: form}
				if i < len(tokens)-1 {
					w.Misc = "SpaceAfter=No"
				}
				if !multiword {
					s.Words = append(s.Words, w)
					continue
				}
				first := len(s.Words) + 1
				for word := range strings.SplitSeq(words, "+") {
					s.Words = append(s.Words, conllu.Word{Form: word})
				}
				s.Tokens = append(s.Tokens, conllu.Multiword{First: first, Last: len(s.Words), Word: w})
			}
		}
		s.SetMeta("text", s.Spell())
		sentences = append(sentences, s)
	}
	return sentences
}

// notation is the inverse of treebank, with a slash between sentences.
func notation(sentences []Sentence) string {
	var b strings.Builder
	for _, s := range sentences {
		for id, token := range s.Surface() {
			b.WriteString(strings.ReplaceAll(token.Form, " ", "_"))
			if words := wordsOf(s.Sentence, id); len(words) > 0 {
				b.WriteString("=" + strings.Join(words, "+"))
			}
			b.WriteString(map[bool]string{true: " ", false: "|"}[token.SpaceAfter()])
		}
		b.WriteString("/ ")
	}
	return strings.TrimSuffix(b.String(), " / ")
}

func learn(start *Segmenter, sentences []*conllu.Sentence) *Segmenter {
	return Learn(sentences, start, rand.New(rand.NewPCG(1, 2)))
}

func TestLearnsHowATreebankIsCut(t *testing.T) {
	for name, c := range map[string]struct {
		lines      []string
		text, want string
	}{
		"abbreviations and clitics": {
			[]string{"Dr. Lee didn't=did+n't come|.", "We don't=do+n't know Dr. Roe|.", "It isn't=is+n't here|.", "They see Dr. Kay|."},
			"We couldn’t see Dr. Kim. It came.", "We couldn’t=could+n’t see Dr. Kim|. / It came|.",
		},
		"contractions": {
			[]string{"Viene del=de+el mar|.", "Va al=a+el río|."},
			"Del río al mar.", "Del=De+el río al=a+el mar|.",
		},
		"no spaces": {
			[]string{"我们|喜欢|学校|。", "老师|喜欢|书|。", "学生|看|老师|。", "我们|看|书|。"},
			"学生喜欢书。老师看学校。", "学生|喜欢|书|。|/ 老师|看|学校|。",
		},
		"spaces in words": {
			[]string{"Tôi là sinh_viên|.", "Anh thích Hà_Nội|.", "Tôi thích anh|."},
			"Anh là sinh viên Hà Nội.", "Anh là sinh_viên Hà_Nội|.",
		},
	} {
		if got := notation(split(learn(new(Segmenter), treebank(30, c.lines...)), c.text)); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLearnsNothingFromUnspelledSentences(t *testing.T) {
	sentences := treebank(10, "Hello , you .")
	for _, s := range sentences {
		s.Comments = nil
	}
	if got := notation(split(learn(new(Segmenter), sentences), "Hello, you. Go.")); got != "Hello|, you|. / Go|." {
		t.Errorf("got %s", got)
	}
}

func TestKeepsWhatItsStartKnew(t *testing.T) {
	start := learn(new(Segmenter), treebank(30, "Dr. Lee didn't=did+n't come|.", "Va al=a+el río|."))
	const want = "Dr. Lee didn't=did+n't go al=a+el río|."
	if got := notation(split(learn(start, treebank(5, "It rains|.")), "Dr. Lee didn't go al río.")); got != want {
		t.Errorf("got %s", got)
	}
}

func split(s *Segmenter, paragraph string) []Sentence {
	return s.NewText("").Split([]string{paragraph}, false)[0]
}
