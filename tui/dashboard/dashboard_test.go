package dashboard

import (
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/campaign"
	"rehang/tui"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestTheDashboardHasHelpAndKeepsNamesText(t *testing.T) {
	p := must(campaign.Init(filepath.Join(t.TempDir(), "p"), "ud", "xx"))
	d := must(New(t.Context(), &tui.Screens{Project: p}, "owl\x1b]0;\u202e", campaign.Annotator))
	if screen := d.View().Content; !strings.Contains(screen, "owl␛]0;<U+202E>") {
		t.Errorf("the screen is %q", screen)
	}
	for _, key := range "dt?" {
		d.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
	if screen := ansi.Strip(d.View().Content); !strings.Contains(screen, "Signs") || !strings.Contains(screen, "a  annotate") || strings.Contains(screen, "decide") {
		t.Errorf("an annotator's help is\n%s", screen)
	}
}
