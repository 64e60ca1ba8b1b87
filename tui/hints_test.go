package tui

import (
	"errors"
	"path/filepath"
	"testing"

	"rehang/editor"
	"rehang/parser"
)

// editLoading opens an editor whose model loads when proceed is closed.
func editLoading(t *testing.T, model *parser.Model, err error) (d *driver, proceed chan struct{}) {
	d, proceed = &driver{TB: t, path: filepath.Join(t.TempDir(), "a.conllu")}, make(chan struct{})
	d.write(soup + cats + dogs)
	load := func() (*parser.Model, string, error) {
		<-proceed
		return model, "parser v1", err
	}
	d.openFile(editor.Options{Model: load}, func(c editor.Corpus) editor.Corpus { return c })
	d.until(func() bool { return d.Buffer != nil && d.Searcher.Indexed() })
	return d, proceed
}

func TestNoKeyWaitsForTheModelOrDoesHarmWithoutIt(t *testing.T) {
	d, proceed := editLoading(t, sampleModel(), nil)
	d.sees("Thanks NOUN discourse", "loading")
	for _, key := range []string{"1", "a", "<tab>", " "} {
		d.typeAhead(key)
		d.sees("That key did nothing", "▸1")
		d.typeAhead("<enter>")
		d.sees("Finish anyway?")
	}
	d.typeAhead("<right><tab>lobl<enter>") // held until the sentence is open, and meant for another word
	d.until(func() bool { return len(d.held) == 0 })
	d.fileIs(soup + cats + dogs)

	d.typeAhead("<left>jlvocative<enter>")
	d.until(func() bool { return !d.Pending() })
	d.fileIs(vocative + cats + dogs)
	close(proceed)
	d.settle()
	d.sees("parser v1", "%")
}

func TestTheNextSentencesAreAnalysedAhead(t *testing.T) {
	d := editText(t, soup+cats+dogs, withModel())
	for range 2 {
		d.typeAhead("<right>")
		d.until(func() bool { return !d.Saver.Waiting() })
		if !d.Buffer.Hints.HasModel() {
			t.Fatalf("it opened without hints:\n%s", d.screen())
		}
	}
	d.typeAhead("J") // the analysis is of other words now
	if d.Buffer.Hints.HasModel() {
		t.Error("a stale analysis is in use")
	}
	d.settle()
	d.sees("Dogs chase VERB", "%")
}

func TestAModelThatCannotBeLoadedIsOneLine(t *testing.T) {
	d, proceed := editLoading(t, nil, errors.New("no weights in ~/models\nand much more"))
	close(proceed)
	d.settle()
	d.sees("Going on without this parser: no weights in ~/models", "· counts")
	d.lacks("much more")
	d.keys("<right>")
	d.lacks("weights")
	d.keys("1")
	d.lacks("did nothing")
}
