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

func TestEveryFormFitsAnyWindow(t *testing.T) {
	p := must(campaign.Init(filepath.Join(t.TempDir(), "p"), "ud", "xx"))
	d := must(New(t.Context(), &tui.Screens{Project: p}, "lead", campaign.Adjudicator))
	for _, key := range "sown" {
		d.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		for range len(d.form.fields) + 1 {
			d.Update(tea.PasteMsg{Content: "\x1b]0;猫\u202e\n" + strings.Repeat("long ", 30)})
			for _, size := range []tea.WindowSizeMsg{{Width: 30, Height: 8}, {Width: 45, Height: 11}, {Width: 80, Height: 24}} {
				d.Update(size)
				raw := d.View().Content
				rows := strings.Split(ansi.Strip(raw), "\n")
				if len(rows) != size.Height || !strings.Contains(raw, "▸") || strings.Contains(raw, "\x1b]") || strings.Contains(raw, "\u202e") {
					t.Fatalf("at %v the screen is\n%s", size, strings.Join(rows, "\n"))
				}
			}
			d.Update(tea.KeyPressMsg{Code: tea.KeyDown})
		}
		d.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
	}
}

func TestAFormSaysThatAKeyIsUnknown(t *testing.T) {
	p := must(campaign.Init(filepath.Join(t.TempDir(), "p"), "ud", "xx"))
	d := must(New(t.Context(), &tui.Screens{Project: p}, "lead", campaign.Adjudicator))
	d.Update(tea.KeyPressMsg{Code: 's', Text: "s"})
	for range len(d.form.fields) + 1 {
		d.Update(tea.KeyPressMsg{Code: tea.KeyF5})
		if screen := ansi.Strip(d.View().Content); !strings.Contains(screen, "The key f5 does nothing here") {
			t.Fatalf("the screen is\n%s", screen)
		}
		d.Update(tea.KeyPressMsg{Code: tea.KeyDown})
	}
}
