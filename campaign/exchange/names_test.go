package exchange

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
)

func (f fixture) loadProse(name, text string) *Result {
	f.t.Helper()
	path := filepath.Join(f.Dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o777))
	f.must(os.WriteFile(path, []byte(text), 0o666))
	result, err := Import(f.t.Context(), f.Project, []string{path}, Options{})
	f.must(err)
	return result
}

func (f fixture) wantIDs(want string) {
	f.t.Helper()
	snap, err := f.Store.Snapshot()
	f.must(err)
	var ids []string
	for _, s := range snap.Sentences.All() {
		ids = append(ids, s.SentID)
	}
	if got := strings.Join(ids, " "); got != want {
		f.t.Errorf("the ids are %s, not %s", got, want)
	}
}

func TestIDsThatAreMadeAreUniqueInTheProject(t *testing.T) {
	f := newFixture(t, "s-1 Owls/2/nsubj hoot/0/root", "s-1a Bees/2/nsubj hum/0/root")
	f.loadProse("jan/notes.txt", "The cat sat.")
	f.loadProse("feb/notes.md", "Birds fly *south*.\n\nFish swim.")
	f.loadProse("s.txt", "Dogs bark.")
	f.loadProse("cafe\u0301 menu.txt", "Soup is hot.")
	f.loadProse("café_menu.txt", "Tea is cold.")
	f.wantIDs("s-1 s-1a notes-1 notes.2-1 notes.2-2 s.2-1 café_menu-1 café_menu.2-1")

	f.loadProse("feb/notes.md", "Snow fell today.\n\nBirds fly *south*.\n\nFish swim.\n\nSpring will come.")
	f.loadProse("jan/notes.txt", "Quite another story begins here.")
	_, err := f.sit("ann").Split(f.id("s-1"), 2)
	f.must(err)
	f.wantIDs("s-1a+ s-1b s-1a notes-1 notes.2-1+ notes.2-1 notes.2-2 notes.2-4 s.2-1 café_menu-1 café_menu.2-1 notes.3-1")
}

func TestRepeatedIDsAreMendedInAllLayers(t *testing.T) {
	f := newFixture(t, owls, "s1 Frogs/2/nsubj croak/0/root", "s1-2 Bees/2/nsubj hum/0/root")
	f.load("ann.conllu", Options{As: "ann"}, "s1 Frogs/2/obj croak/0/root")
	ids, err := f.MendedIDs()
	f.must(err)
	_, err = f.Rewrite(t.Context(), campaign.Rewrite{SentIDs: ids, Apply: func(*conllu.Sentence) ([]int, error) { return nil, nil }})
	f.must(err)
	f.wantIDs("s1 s1-3 s1-2")

	// The file still has the old id, and is still known.
	f.load("corpus.conllu", Options{}, owls, "s1 Frogs/2/nsubj/frog croak/0/root", "s1-2 Bees/2/nsubj hum/0/root")
	f.wantIDs("s1 s1-3 s1-2")
}

func TestOnlyNewTextIsSaidToHaveNoTree(t *testing.T) {
	f := newFixture(t)
	const text = "Owls hoot.\n\nFrogs croak.\n"
	for i, c := range []struct {
		text string
		want int
	}{{text, 2}, {text, 0}, {text + "\nBees hum.\n", 1}} {
		if got := f.loadProse("notes.txt", c.text).Treeless; len(got) != c.want {
			t.Errorf("import %d: %v", i+1, got)
		}
	}
}

func TestTextThatIsNowCutOtherwiseIsNotAddedTwice(t *testing.T) {
	f := newFixture(t)
	f.loadProse("t.txt", "Owls\n\nhoot\n\nFrogs\n\ncroak\n")
	f.assign(campaign.AssignOptions{}, "ann")
	f.loadProse("t.txt", "Owls\n\nhoot\n\nFrogs\n\ncroak\n\nBees\n\nhum\n")
	for range 2 {
		f.loadProse("t.txt", "Owls hoot\n\nFrogs croak\n\nBees hum\n\nCats purr\n")
		f.wantIDs("t-1 t-2 t-3 t-4 t-3+ t-4+")
	}
}
