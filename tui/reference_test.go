package tui_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/internal/testenv"
	"rehang/tui"
	"rehang/tui/dashboard"
	"rehang/tui/lexicon"
	"rehang/tui/widget"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestKeyReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "keys.md")
	const marker = "<!-- The rest is written by: go test ./tui -run KeyReference -update -->\n"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	old := string(data)
	text, _, _ := strings.Cut(old, marker)
	text += marker
	describe := func(lists []widget.KeyList, rebindable bool) {
		for _, list := range lists {
			name := func(cell string) string { return map[bool]string{true: cell + "|"}[rebindable] }
			text += "\n## " + list.Title + "\n\n| Key | Does |" + name(" Name ") + "\n|---|---|" + name("---") + "\n"
			for _, r := range list.Rows {
				text += fmt.Sprintf("| `%s` | %s |%s\n", strings.ReplaceAll(strings.Join(r.Keys, "` `"), "|", `\|`), r.Help, name(" `"+r.Name+"` "))
			}
		}
	}
	describe(slices.Concat(tui.EditorKeys().Lists(), lexicon.Keys()), true)
	describe(slices.Concat(tui.QuestionKeys(), widget.PagerKeys.Lists(), slices.Concat(dashboard.Keys()...), tui.NamesKeys().Lists()), false)
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if text != old {
		t.Errorf("docs/keys.md is stale. %s", marker)
	}
}

func TestNoKeyHasTwoCommands(t *testing.T) {
	for _, table := range append([][]widget.KeyList{
		tui.EditorKeys().Lists(), slices.Concat(tui.PickerKeys.Lists(), widget.InputKeys.Lists()), tui.PointerKeys.Lists(),
		widget.PagerKeys.Lists(), tui.NamesKeys().Lists(), lexicon.Keys(),
	}, dashboard.Keys()...) {
		seen := make(map[string]bool)
		for _, list := range table {
			for _, r := range list.Rows {
				for _, key := range r.Keys {
					if seen[key] || !widget.ValidKey(key) && key != "1-9" {
						t.Errorf("%s: %q is taken, or is no key", r.Name, key)
					}
					seen[key] = true
				}
			}
		}
	}
}
