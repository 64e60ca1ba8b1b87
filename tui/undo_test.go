package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/editor"
	"rehang/internal/testenv"
)

// anyEdit is the keys of an edit of each kind. Those that are refused change nothing.
var anyEdit = rapid.SampledFrom([]string{
	"1", "2", "0", "a", "h1<enter>", "h3<enter>", "lobj<enter>", "pVERB<enter>", "w<ctrl+u>new<enter>", "e<ctrl+u>be<enter>",
	"F<ctrl+u>Case=Nom<enter>", "G", "s<enter>", "J", "D", "_", "i<enter>the<enter>", "t<enter><enter>",
})

var anyAwkwardInput = rapid.SampledFrom([]string{
	"edit-head-with-deps.conllu", "empty-node-first.conllu", "mwt-spaceafter-typo.conllu", "conllu-plus.conllu",
	"comments-verbatim.conllu", "heads-unset.conllu", "bom-crlf.conllu", "space-in-form.conllu",
})

// undoAnyEdits makes edits, and after a restart undoes and redoes them all. What
// is stored must go back and forth through the same bytes.
func undoAnyEdits(r *rapid.T, d *driver, stored func() string, restart func()) {
	states := []string{stored()}
	for _, keys := range rapid.SliceOfN(anyEdit, 1, 10).Draw(r, "edits") {
		d.keys("<home>" + strings.Repeat("j", rapid.IntRange(0, 4).Draw(r, "word")))
		for _, key := range decodeKeys(keys) {
			d.Update(key)
			d.settle()
			if d.asking.mode == nil {
				break // the rest of a refused edit would be other commands
			}
		}
		for d.asking.mode != nil {
			d.keys("<esc>")
		}
		states = append(states, stored())
	}
	restart()
	states = slices.Compact(states)
	for _, key := range []string{"u", "<ctrl+r>"} {
		seen := []string{stored()}
		for range 10 {
			d.keys(key)
			seen = append(seen, stored())
		}
		slices.Reverse(states)
		if !slices.Equal(slices.Compact(seen), states) {
			r.Fatalf("%s gives\n%s\nwant\n%s", key, strings.Join(slices.Compact(seen), "--\n"), strings.Join(states, "--\n"))
		}
	}
}

func TestUndoRestoresTheBytesOfAFile(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		d := editText(t, string(must(os.ReadFile(testenv.Input(anyAwkwardInput.Draw(r, "file"))))), editor.Options{})
		undoAnyEdits(r, d, d.file, d.restart)
		d.quitAndClose()
	})
}

func TestUndoRestoresTheBytesOfAProject(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		p := must(campaign.Init(filepath.Join(t.TempDir(), "p"), "ud", "xx"))
		must(exchange.Import(t.Context(), p, []string{testenv.Input(anyAwkwardInput.Draw(r, "file"))}, exchange.Options{}))
		d := &driver{TB: t}
		sit := func() { d.sit(p, editor.Options{Name: "ann"}) }
		exported := func() string {
			var text strings.Builder
			if err := exchange.Export(t.Context(), &text, must(p.Export(t.Context(), "latest", campaign.Selection{}))); err != nil {
				r.Fatal(err)
			}
			return text.String()
		}
		quit := func() {
			if err := d.Editor.Close(); err != nil {
				r.Fatal(err)
			}
		}
		sit()
		undoAnyEdits(r, d, exported, func() { quit(); sit() })
		quit()
	})
}
