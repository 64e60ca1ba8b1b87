package tui

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/editor/plain"
)

func TestMain(m *testing.M) {
	// Each random session saves to disk many times. -rapid.checks asks for more.
	if err := flag.Set("rapid.checks", "25"); err != nil {
		panic(err)
	}
	m.Run()
}

// A driver sits at an editor: it presses keys, waits until the editor is idle,
// and reads what a terminal makes of the screen.
type driver struct {
	testing.TB
	*Editor
	*editor.Session
	top    *outermost // which keys go through
	path   string     // the file being edited, if the corpus is one
	state  string
	corpus *plain.Corpus
}

// tree writes a sentence briefly: each word is form/UPOS/head/label.
func tree(id, words string) string {
	s := &conllu.Sentence{}
	for word := range strings.FieldsSeq(words) {
		f := strings.Split(word, "/")
		w := conllu.Word{Form: f[0], Head: conllu.NoHead}
		if len(f) > 1 {
			head, _ := conllu.ParseNodeID(f[2])
			w.UPOS, w.Head, w.Deprel = f[1], head.Word, f[3]
		}
		s.Words = append(s.Words, w)
	}
	s.SetMeta("sent_id", id)
	s.SetMeta("text", s.Spell())
	return s.String()
}

var (
	soup = tree("soup", "Thanks/NOUN/7/discourse Maria/PROPN/1/compound ,/PUNCT/2/punct the/DET/5/det soup/NOUN/7/nsubj was/AUX/7/cop good/ADJ/0/root")
	cats = tree("cats", "Cats/NOUN/2/nsubj chase/VERB/0/root mice/NOUN/2/obj")
	dogs = tree("dogs", "Dogs/NOUN/2/nsubj chase/VERB/0/root the/DET/4/det mice/NOUN/2/obj")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// editText opens an editor on a file with the given text.
func editText(tb testing.TB, text string, opts editor.Options) *driver {
	tb.Helper()
	d := &driver{TB: tb, path: filepath.Join(tb.TempDir(), "a.conllu"), state: tb.TempDir()}
	d.write(text)
	d.openFile(opts, nil)
	return d
}

func (d *driver) write(text string) {
	if err := os.WriteFile(d.path, []byte(text), 0o666); err != nil {
		d.Fatal(err)
	}
}

// openFile starts the editor on d's file, seen through wrap if that is set.
func (d *driver) openFile(opts editor.Options, wrap func(editor.Corpus) editor.Corpus) {
	corpus := must(plain.Open([]string{d.path}, d.state, "ann"))
	d.Cleanup(func() { _ = corpus.Close() })
	d.corpus, opts.Files = corpus, true
	if wrap != nil {
		d.start(wrap(corpus), opts)
	} else {
		d.start(corpus, opts)
		d.settle()
	}
}

func (d *driver) start(corpus editor.Corpus, opts editor.Options) {
	if opts.Scheme == nil {
		opts.Scheme = must(scheme.Load(scheme.UD))
	}
	if opts.Name == "" {
		opts.Name = "ann"
	}
	opts.RescueDir = cmp.Or(d.state, d.TempDir())
	d.take(must(NewEditor(corpus, opts)))
}

func (d *driver) take(e *Editor) {
	d.Editor, d.Session, d.top = e, e.session, &outermost{Screen: e}
	d.Cleanup(func() {
		_ = e.session.Close(0)
		select { // a reader would put a lock in the folder while that is removed
		case <-e.session.Quiet():
		case <-time.After(2 * time.Second): // the test has made it hang
		}
		e.release()
	})
}

// restart quits, and starts again on the same file.
func (d *driver) restart() {
	d.Helper()
	d.quitAndClose()
	d.openFile(editor.Options{}, nil)
}

func (d *driver) quitAndClose() {
	d.Helper()
	if err := d.Editor.Close(); err != nil {
		d.Fatal(err)
	}
	if err := d.corpus.Close(); err != nil {
		d.Fatal(err)
	}
}

// until passes on the editor's news until a condition holds.
func (d *driver) until(done func() bool) {
	d.Helper()
	if done() {
		return
	}
	for limit := time.After(time.Minute); !done(); {
		select {
		case <-d.Wake():
			d.Update(wakeMsg{d.Editor})
		case <-limit:
			d.Fatalf("the editor never came to rest:\n%s", d.screen())
		}
	}
}

func (d *driver) settle() {
	d.Helper()
	d.until(d.Idle)
}

// keyBytes are what a terminal sends for the keys that have names.
var keyBytes = strings.NewReplacer("<enter>", "\r", "<tab>", "\t", "<shift+tab>", "\x1b[Z", "<esc>", "\x1b[27u", "<bs>", "\x7f",
	"<up>", "\x1b[A", "<down>", "\x1b[B", "<right>", "\x1b[C", "<left>", "\x1b[D", "<end>", "\x1b[F", "<home>", "\x1b[H", "<pgdown>", "\x1b[6~",
	"<alt>", "\x1b", "<del>", "\x1b[3~", "<ctrl+w>", "\x17", "<ctrl+r>", "\x12", "<ctrl+c>", "\x03", "<ctrl+u>", "\x15", "<ctrl+o>", "\x0f", "<ctrl+t>", "\x14")

func decodeKeys(keys string) []tea.KeyPressMsg {
	var decoder uv.EventDecoder
	var presses []tea.KeyPressMsg
	for data := []byte(keyBytes.Replace(keys)); len(data) > 0; {
		n, event := decoder.Decode(data)
		presses, data = append(presses, tea.KeyPressMsg(event.(uv.KeyPressEvent))), data[n:]
	}
	return presses
}

// typeAhead presses keys without waiting for anything.
func (d *driver) typeAhead(keys string) {
	for _, key := range decodeKeys(keys) {
		d.Update(key)
	}
}

// keys presses keys, each once the last has had its whole effect.
func (d *driver) keys(keys string) {
	d.Helper()
	for _, key := range decodeKeys(keys) {
		d.top.Update(key)
		d.settle()
		d.top.Update(nil) // which ends its wait for the save
		d.top.View()
	}
}

func (d *driver) resize(w, h int) { d.Update(tea.WindowSizeMsg{Width: w, Height: h}) }

func (d *driver) terminal() *vt.Emulator {
	term := vt.NewEmulator(d.window.Width, d.window.Height)
	must(term.WriteString(strings.ReplaceAll(d.View().Content, "\n", "\r\n")))
	return term
}

func (d *driver) screen() string { return d.terminal().String() }

// sees checks that the screen has each text, however many spaces are in it.
func (d *driver) sees(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !d.shows(text) {
			d.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
}

func (d *driver) lacks(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if d.shows(text) {
			d.Fatalf("%q is on the screen:\n%s", text, d.screen())
		}
	}
}

func (d *driver) shows(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(d.screen()), " "), text)
}

func (d *driver) file() string { return string(must(os.ReadFile(d.path))) }

// fileIs checks the file on disk.
func (d *driver) fileIs(want string) {
	d.Helper()
	if got := d.file(); got != want {
		d.Fatalf("the file is\n%s\nwant\n%s\n%s", got, want, d.screen())
	}
}

// arcs checks the open sentence's words, each as form/head/label.
func (d *driver) arcs(want string) {
	d.Helper()
	var words []string
	for _, w := range d.Buffer.Sentence().Words {
		words = append(words, w.Form+"/"+w.Get(conllu.Head)+"/"+w.Deprel)
	}
	if got := strings.Join(words, " "); !strings.Contains(got, want) {
		d.Fatalf("the tree is %s\nwant %s\n%s", got, want, d.screen())
	}
}
