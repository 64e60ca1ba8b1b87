package conllu_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/internal/testenv"
)

var treebankFlag = flag.String("treebank", "", "a `FILE` for TestRandomEditsOfTreebanks, such as GUM with its coreference")

var bracket = regexp.MustCompile(`\([^()]+\)?|[^()]+\)`)

// spans checks what is attached to a sentence, with none of the code that makes it follow. It
// returns the letters of each mention and expression, and a mention's head if it is one word.
func spans(s *conllu.Sentence) (found []string, err error) {
	fail := func(format string, args ...any) { err = errors.Join(err, fmt.Errorf(format, args...)) }
	type opening struct {
		text string
		at   int
	}
	var open []opening
	var nodes []*conllu.Word
	var isEmpty []bool
	expressions, clock := map[int]string{}, 0
	for id, w := range s.Nodes() {
		nodes, isEmpty = append(nodes, w), append(isEmpty, id.Empty > 0)
		for _, b := range bracket.FindAllString(w.MiscValue("Entity"), -1) {
			if b[0] == '(' {
				open = append(open, opening{strings.Trim(b, "()"), len(nodes) - 1})
			}
			if !strings.HasSuffix(b, ")") {
				continue
			}
			k := len(open) - 1
			for k >= 0 && !strings.HasPrefix(open[k].text+"-", strings.Trim(b, "()")+"-") {
				k--
			}
			if k < 0 {
				fail("%s closes nothing", b)
				continue
			}
			fields, text, words := strings.Split(open[k].text, "-"), "", 0
			for i := open[k].at; i < len(nodes); i++ {
				if !isEmpty[i] {
					text += nodes[i].Form
				}
				words++
			}
			for _, field := range fields[1:min(len(fields), 6)] {
				for head := range strings.SplitSeq(field, ",") {
					if n, err := strconv.Atoi(head); err == nil && (n < 1 || n > words) {
						fail("%s has %d words", open[k].text, words)
					}
				}
			}
			found, open = append(found, fields[0]+" "+strings.ReplaceAll(text, " ", "")), slices.Delete(open, k, k+1)
		}
		for _, name := range []string{"Bridge", "SplitAnte"} {
			for _, link := range strings.FieldsFunc(w.MiscValue(name), func(r rune) bool { return r == ',' }) {
				if _, anaphor, _ := strings.Cut(link, "<"); !strings.Contains(w.MiscValue("Entity"), "("+anaphor+"-") {
					fail("no mention opens at %s", link)
				}
			}
		}
		for _, item := range strings.FieldsFunc(w.MiscValue("CxnElt"), func(r rune) bool { return r == ',' }) {
			parts := strings.FieldsFunc(strings.Replace(item, ":", " ", 1), func(r rune) bool { return r == ' ' })
			name, _, _ := strings.Cut(parts[1], ".")
			if anchor, _ := conllu.ParseNodeID(parts[0]); s.Node(anchor) == nil || !slices.Contains(strings.Split(s.Node(anchor).MiscValue("Cxn"), ","), name) {
				fail("%s has no construction", item)
			}
		}
		for _, code := range strings.FieldsFunc(w.MiscValue("mwe"), func(r rune) bool { return r == ';' }) {
			digits, _, categorised := strings.Cut(code, ":")
			n, _ := strconv.Atoi(digits)
			if categorised != (expressions[n] == "") {
				fail("the category of expression %d is not on its first word alone", n)
			}
			expressions[n] += strings.ReplaceAll(w.Form, " ", "")
		}
		for _, name := range []string{"AlignBegin", "AlignEnd"} {
			if at, err := strconv.Atoi(w.MiscValue(name)); err == nil {
				if at < clock {
					fail("time runs back at %v", id)
				}
				clock = at
			}
		}
	}
	for i, n := range slices.Sorted(maps.Keys(expressions)) {
		if found = append(found, expressions[n]); n != i+1 {
			fail("expression %d is numbered %d", i+1, n)
		}
	}
	if len(open) > 0 {
		fail("%s is not closed", open[0].text)
	}
	slices.Sort(found)
	return found, err
}

// openTags counts the XML elements that a sentence opens and does not close.
func openTags(s *conllu.Sentence) (n int) {
	for _, w := range s.Rows() {
		tags := w.MiscValue("XML")
		n += strings.Count(tags, "<") - 2*strings.Count(tags, "</") - strings.Count(tags, "/>")
	}
	return n
}

// recut makes one random edit, and reports whether it was of a kind that leaves every letter in place.
func recut(random *rand.Rand, s *conllu.Sentence) (after *conllu.Sentence, sameText bool) {
	s = s.Clone()
	id := 1 + random.IntN(len(s.Words))
	form := s.Word(id).Form
	switch random.IntN(12) { // a refusal changes nothing
	case 0, 1, 2:
		_ = s.SplitWord(id, len(string([]rune(form)[:random.IntN(utf8.RuneCountInString(form))])))
	case 3, 4:
		_ = s.JoinWords(id)
	case 5:
		_ = s.InsertWord(id-1, "new")
		return s, false
	case 6, 7:
		_ = s.DeleteWord(id)
		return s, false
	case 8:
		if s.UnmakeToken(id) != nil {
			_ = s.MakeToken(id, id+1)
		}
	case 9:
		if len(s.Empty) > 0 {
			_ = s.DeleteEmpty(s.Empty[random.IntN(len(s.Empty))].ID)
		} else {
			_, _ = s.InsertEmpty(conllu.NodeID{Word: id}, "e")
		}
	case 10:
		s.DropEnhanced()
	case 11:
		if first, second, err := conllu.Split(s, id); err == nil {
			joined, _ := conllu.Join(first, second)
			return joined, len(second.TakeCaveats()) == 0
		}
	}
	return s, true
}

// editAndMerge edits a sentence at random along two paths, and merges the two. It returns how many states it checked.
func editAndMerge(t *testing.T, random *rand.Rand, base *conllu.Sentence) (checked int) {
	t.Helper()
	check := func(s *conllu.Sentence, from ...*conllu.Sentence) []string {
		found, err := spans(s)
		if err != nil || openTags(s) != openTags(base) {
			t.Fatalf("%v (%d open tags): from\n%vto\n%v", err, openTags(s), from, s)
		}
		checked++
		return found
	}
	versions := []*conllu.Sentence{base, base}
	for i, s := range versions {
		for range 1 + random.IntN(5) {
			was, _ := spans(s)
			next, sameText := recut(random, s)
			if is := check(next, s); len(next.TakeCaveats()) == 0 && (len(is) != len(was) || sameText && !slices.Equal(is, was)) {
				t.Fatalf("%q became %q in silence: from\n%vto\n%v", was, is, s, next)
			}
			s = next
		}
		versions[i] = s
	}
	merged, _ := conllu.Merge(base, versions[0], versions[1])
	check(merged, base, versions[0], versions[1])
	check(conllu.Take(versions[0], versions[1], func(c conllu.Cell) bool { return c.Row.Word%2 == 0 }), versions...)
	return checked
}

// drawAttached makes up a sentence with mentions, links, expressions, constructions, tags and times.
func drawAttached(random *rand.Rand) *conllu.Sentence {
	s := &conllu.Sentence{Words: make([]conllu.Word, 3+random.IntN(8))}
	add := func(i int, name, separator, item string) {
		_ = s.Words[i].SetMisc(name, strings.TrimPrefix(s.Words[i].MiscValue(name)+separator+item, separator))
	}
	for i := range s.Words {
		s.Words[i] = conllu.Word{Form: fmt.Sprintf("%c%c%c", 'a'+i, 'α'+i, 'б'+i), Head: random.IntN(i+1) + min(i, 1), Deprel: "x"}
		s.Words[i].Head = min(s.Words[i].Head, i)
		add(i, "AlignBegin", "", strconv.Itoa(100*i))
		add(i, "AlignEnd", "", strconv.Itoa(100*i+90))
	}
	opening, closing, entities := map[int]string{}, map[int]string{}, 0
	var nest func(first, last int)
	nest = func(first, last int) {
		if entities++; first == last {
			opening[first] += fmt.Sprintf("(e%d-x-1)", entities)
		} else {
			opening[first] += fmt.Sprintf("(e%d-x-%d", entities, 1+random.IntN(last-first+1))
			closing[last] = fmt.Sprintf("e%d)", entities) + closing[last]
		}
		if random.IntN(3) == 0 {
			add(first, "Bridge", ",", fmt.Sprintf("e0<e%d", entities))
		}
		if first < last {
			from := first + random.IntN(last-first)
			nest(from, from+random.IntN(last-from))
		}
	}
	nest(random.IntN(2), len(s.Words)-1-random.IntN(2))
	for i := range s.Words {
		add(i, "Entity", "", opening[i]+closing[i])
	}
	for n := 1; n <= 2; n++ {
		words := random.Perm(len(s.Words))[:2+random.IntN(2)]
		add(words[0], "Cxn", ",", fmt.Sprint("C", n))
		add(words[1], "CxnElt", ",", fmt.Sprintf("%d:C%d.Role", words[0]+1, n))
		slices.Sort(words)
		add(words[0], "mwe", ";", fmt.Sprint(n, ":VID"))
		for _, i := range words[1:] {
			add(i, "mwe", ";", strconv.Itoa(n))
		}
		if n == 1 {
			add(words[0], "XML", "", "<hi>")
			add(words[1], "XML", "", "</hi>")
		}
	}
	return s
}

func TestRandomEditsLeaveSpansWellFormed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		editAndMerge(t, random, drawAttached(random))
	}
}

func TestRandomEditsOfTreebanks(t *testing.T) {
	path := *treebankFlag
	if path == "" {
		path = testenv.Shared(t, "data/study/pcm_nsc-speakers.conllu")
	}
	text, err := os.ReadFile(path)
	must(t, err)
	random, sentences, checked := rand.New(rand.NewPCG(1, 1)), 0, 0
	for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		s, err := conllu.Parse(block + "\n")
		must(t, err)
		if _, err := spans(s); err != nil || *treebankFlag == "" && sentences == 300 {
			continue
		}
		if same := changed(t, s, insertWord(len(s.Words), "new"), deleteWord(len(s.Words)+1)); sketched(same) != sketched(s) {
			t.Fatalf("a word that came and went made\n%vinto\n%v", s, same)
		}
		sentences, checked = sentences+1, checked+editAndMerge(t, random, s)
	}
	t.Logf("%d sentences, %d states", sentences, checked)
}

func FuzzAttached(f *testing.F) {
	f.Add("Entity=(e1[1/2]-x-2(e2-y-1)|Bridge=e1<e2", "Entity=e1[1/2])|mwe=1:V|XML=</a>", "CxnElt=1:Q.A@1-2|NER=I-X|MSeg=a-b|TokenRange=1:3", uint64(1))
	f.Fuzz(func(t *testing.T, a, b, c string, seed uint64) {
		base, err := conllu.Parse(fmt.Sprintf("1\tab\t_\t_\t_\t_\t0\troot\t_\t%s\n2\tcd\t_\t_\t_\t_\t1\tx\t_\t%s\n3\tef\t_\t_\t_\t_\t1\tx\t_\t%s\n", a, b, c))
		if err != nil {
			return
		}
		random, versions := rand.New(rand.NewPCG(seed, 0)), []*conllu.Sentence{base, base}
		for i := range 6 {
			versions[i%2], _ = recut(random, versions[i%2])
		}
		merged, _ := conllu.Merge(base, versions[0], versions[1])
		if _, err := conllu.Parse(merged.String()); err != nil {
			t.Fatal(err)
		}
	})
}
