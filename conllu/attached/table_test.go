package attached_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/conllu/attached"
	"rehang/internal/testenv"
)

func TestTheManualShowsTheTables(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "formats.md"))
	if err != nil {
		t.Fatal(err)
	}
	shown := func(names []string, kind attached.Kind) {
		if row := fmt.Sprintf("\n| `%s` | %s |", strings.Join(names, "`, `"), kind); !strings.Contains(string(manual), row) {
			t.Errorf("docs/formats.md has no row that begins%s", row)
		}
	}
	for _, b := range attached.Table {
		shown(b.Names, b.Kind)
	}
	for _, c := range attached.Comments {
		shown(c.Keys, c.Kind)
	}
}
