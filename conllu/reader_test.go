package conllu_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"rehang/conllu"
	"rehang/internal/testenv"
)

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func roundTrip(src io.Reader) (string, error) {
	sentences, err := conllu.ReadAll(src, "f")
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = conllu.WriteAll(&out, sentences)
	return out.String(), err
}

func TestAwkwardInputs(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Input("*.conll*"))
	if len(paths) == 0 {
		t.Fatal("no inputs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stem := strings.TrimSuffix(path, filepath.Ext(path))
			want := readFile(t, path)
			got, err := roundTrip(iotest.OneByteReader(bytes.NewReader(want)))
			if line, noCase := os.ReadFile(stem + ".error"); noCase == nil {
				problems, _ := errors.AsType[conllu.Problems](err)
				if len(problems) != 1 || strconv.Itoa(problems[0].Line) != strings.TrimSpace(string(line)) {
					t.Fatalf("got %v, want one refusal at line %s", err, line)
				}
				return
			}
			if tidied, noCase := os.ReadFile(stem + ".expected.conllu"); noCase == nil {
				want = tidied
			}
			if err != nil || got != string(want) {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}

func TestRealTreebanksComeBackByteForByte(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data"), "*", "*.conll[ux]"))
	for _, path := range paths {
		want := readFile(t, path)
		if got, err := roundTrip(bytes.NewReader(want)); err != nil || got != string(want) {
			t.Errorf("%s changed (error %v)", path, err)
		}
	}
}

const owls = "# sent_id = s1\n1\tOwls\towl\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thoot\thoot\tVERB\t_\t_\t0\troot\t_\t_\n\n"

func TestTidied(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(owls)
	for name, c := range map[string]struct{ in, want string }{
		"UTF-16":             {utf16, owls},
		"joined BOM files":   {"\ufeff" + owls + "\ufeff" + owls, owls + owls},
		"surplus blanks":     {"\n\n" + owls + " \t\n\n" + owls, owls + owls},
		"empty last column":  {strings.ReplaceAll(owls, "\t_\n", "\t\n"), owls},
		"preamble set apart": {"# newdoc\n\n" + owls, "# newdoc\n" + owls},
		"padded comments":    {strings.Replace(owls, "s1", "s1"+strings.Repeat("\t", 9), 1), owls},
		"nothing":            {"", ""},
	} {
		if got, err := roundTrip(strings.NewReader(c.in)); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefused(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"\t2\tnsubj", "\t14\tnsubj", `f:2: sentence s1: word 1 "Owls": head 14 is past the last word (2)`},
		{"\t2\tnsubj", "\t02\tnsubj", `f:2: sentence s1: word 1 "Owls": head "02" is not`},
		{"2\thoot", "3\thoot", "f:3: sentence s1: word 3 stands where word 2 should"},
		{"2\thoot", "1\thoot", "put a blank line before it"},
		{"2\thoot", "two\thoot", `"two" is not an ID`},
		{"2\thoot", "stray\n2\thoot", `f:3: sentence s1: "stray" is not a word line`},
		{"2\thoot", "2-3\tx\t_\t_\t_\t_\t_\t_\t_\t_\n2\thoot", "the range 2-3 goes past the last word"},
		{"Owls", "Caf\xe9", "f:2: sentence s1: this is not UTF-8"},
		{"\t", " ", "tabs, not spaces"},
		{"\t2\tnsubj", "\t2 nsubj", `in "2 nsubj" a space stands between two columns`},
		{"\t2\tnsubj", "\t2\t\tnsubj", "11 columns, not 10; remove one of the two tabs"},
		{"\t_\t_\n", "\tGloss=the night birds\n", `9 columns, not 10; write "_" for each unset one, or name the file's columns`},
		{owls, "1\tOwls\towl\tNNS\tO\t2\tnsubj\n", "7 columns, not 10; if this is CoreNLP's"},
		{"\t_\n", "\t_\t\n", "remove the tab"},
		{"\n", "\r", "bare carriage return"},
		{"\t", ";", "f:2: sentence s1: 1 column, not 10; this is CSV"},
		{"# sent_id = s1", `"# text = Owls, ""hoot"""`, "a spreadsheet has put quotation marks"},
		{"2\thoot", "02-Mar\thoot", "a spreadsheet has taken a range for a date"},
		{owls, "# global.columns = ID FORM\r# a\r# b\r1\tOwls\r\r", "bare carriage return"},
	} {
		_, err := roundTrip(strings.NewReader(strings.ReplaceAll(owls, c.old, c.replacement)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q: got %.200v, want %q", c.replacement, err, c.want)
		}
	}
}

// numbered returns format for each of the numbers from 1 to n.
func numbered(format string, n int) string {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, format, i+1)
	}
	return string(text)
}

const row = "%d\ta\t_\t_\t_\t_\t0\troot\t_\t_\n"

func TestJustUnderAndPastEachLimit(t *testing.T) {
	const rest = len(row) - len("d\n")
	for want, sentence := range map[string]func(more int) string{
		"at most 10000 words":  func(more int) string { return numbered(row, conllu.MaxWords+more) },
		"at most 100000 lines": func(more int) string { return strings.Repeat("#\n", conllu.MaxSentenceLines-1+more) + numbered(row, 1) },
		"16 MiB": func(more int) string {
			return strings.Repeat("#", conllu.MaxSentenceBytes-rest+more) + "\n" + numbered(row, 1)
		},
		"at most 200 columns": func(more int) string {
			return "# global.columns = FORM" + numbered(" C%d", 199+more) + "\na" + strings.Repeat("\t_", 199+more) + "\n"
		},
	} {
		if got, err := roundTrip(strings.NewReader(sentence(0))); err != nil || got != sentence(0)+"\n" {
			t.Errorf("just %s: got %v", want, err)
		}
		if _, err := roundTrip(strings.NewReader(sentence(1) + "\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(1, len(p)/len(e)))), nil
}

func TestEndlessInputIsRefusedInFewWords(t *testing.T) {
	for _, text := range []endless{"a", "\t", "\x00", "\n", " \r\n", "# a\n", "# a\n\n", "a\n", endless(numbered(row, 1)), "1\ta\t\t\t\t\t\t\t\t\n"} {
		report := transcript(slices.Collect(conllu.NewReader(text, "f").Parts(1 << 18))...)
		if lines := strings.Count(report, "\n"); lines == 0 || lines > 200 {
			t.Errorf("%q: %d problems", text, lines)
		}
	}
}

func TestEditsStopAtTheLimit(t *testing.T) {
	s, err := conllu.Parse(strings.ReplaceAll(numbered(row, conllu.MaxWords), "\ta\t", "\tab\t"))
	if err != nil {
		t.Fatal(err)
	}
	_, joinErr := conllu.Join(s, s)
	if s.InsertWord(1, "a") == nil || s.SplitWord(1, 1) == nil || joinErr == nil {
		t.Error("an edit made a sentence that cannot be read back")
	}
}

func TestEveryRefusedSentenceIsListed(t *testing.T) {
	bad := strings.Replace(owls, "\t2\t", "\tx\t", 1)
	_, err := conllu.ReadAll(strings.NewReader(bad+owls+bad), "f")
	if problems, _ := errors.AsType[conllu.Problems](err); len(problems) != 2 || problems[1].Line != 10 {
		t.Errorf("got %v", err)
	}
}

func TestPlusColumnsWidenRatherThanLoseAnEdit(t *testing.T) {
	sentences, err := conllu.ReadAll(strings.NewReader("# global.columns = ID FORM NE\n1\tAda\tPER\n\n1\tGo\t_\n\n"), "f")
	if err != nil {
		t.Fatal(err)
	}
	sentences[1].Word(1).Head = 0
	conllu.Unify(sentences)
	var got strings.Builder
	if err := conllu.WriteAll(&got, sentences); err != nil {
		t.Fatal(err)
	}
	want := "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC NE\n" +
		"1\tAda\t_\t_\t_\t_\t_\t_\t_\t_\tPER\n\n1\tGo\t_\t_\t_\t_\t0\t_\t_\t_\t_\n\n"
	if got.String() != want {
		t.Errorf("got\n%s", got.String())
	}
}

func TestCheckTree(t *testing.T) {
	for want, heads := range map[string][]int{
		"<nil>":                       {2, 0, 2},
		`word 2 "w" has no head`:      {0, conllu.NoHead, 1},
		`word 3 "w" is a second root`: {0, 1, 0},
		`word 2 "w" is in a cycle`:    {2, 3, 2},
		`word 1 "w" is in a cycle`:    {1, 0, 2},
	} {
		s := new(conllu.Sentence)
		for _, head := range heads {
			s.Words = append(s.Words, conllu.Word{Form: "w", Head: head, Deprel: "dep"})
		}
		got := "<nil>"
		if err := s.CheckTree(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%v: got %s, want %s", heads, got, want)
		}
	}
}

// FuzzReader checks that what is read with no problem is written back byte for
// byte, that what is tidied stays so, and that a refusal names a line of the input.
func FuzzReader(f *testing.F) {
	paths, _ := filepath.Glob(testenv.Input("*.conll*"))
	for _, path := range paths {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		once, err := roundTrip(bytes.NewReader(data))
		if err != nil {
			problems, _ := errors.AsType[conllu.Problems](err)
			if len(problems) == 0 || problems[0].Line < 1 || problems[0].Line > 1+bytes.Count(data, []byte("\n")) {
				t.Errorf("refused with %v", err)
			}
			return
		}
		r, tidied := conllu.NewReader(bytes.NewReader(data), "f"), false
		r.Report = func(conllu.Problem) { tidied = true }
		for s, err := range r.All() {
			if err != nil {
				t.Fatal(err)
			}
			_ = s.CheckTree() // panics on a head that is no word
		}
		if !tidied && once != string(data) {
			t.Errorf("%q became %q, with no problem reported", data, once)
		}
		if twice, err := roundTrip(strings.NewReader(once)); err != nil || twice != once {
			t.Errorf("%q became %q (error %v)", once, twice, err)
		}
	})
}

func BenchmarkReadAndWrite(b *testing.B) {
	data := readFile(b, testenv.Shared(b, "data/ewt/train.conllu"))
	testenv.InG(b, func() {
		out := conllu.NewWriter(io.Discard)
		for s, err := range conllu.NewReader(bytes.NewReader(data), "train").All() {
			if err != nil || out.Write(s) != nil {
				b.Fatal(err)
			}
		}
	})
}

// transcript returns all that the readers read and report.
func transcript(readers ...*conllu.Reader) string {
	var text strings.Builder
	for _, r := range readers {
		r.Exhaustive, r.Report = true, func(p conllu.Problem) { fmt.Fprintln(&text, p, p.Check) }
		for s, err := r.Read(); !errors.Is(err, io.EOF); s, err = r.Read() {
			if s != nil {
				fmt.Fprintln(&text, s.Line, s)
			}
		}
	}
	return text.String()
}

func FuzzPartsReadWhatTheWholeDoes(f *testing.F) {
	paths, _ := filepath.Glob(testenv.Input("*.conll*"))
	for _, path := range paths {
		f.Add(bytes.Repeat(append(readFile(f, path), "\n# note\n\n"...), 3), uint8(40))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		r := conllu.NewReader(iotest.OneByteReader(bytes.NewReader(data)), "f")
		r.Exhaustive = true
		got := transcript(slices.Collect(r.Parts(1 + int(size)))...)
		if want := transcript(conllu.NewReader(bytes.NewReader(data), "f")); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
