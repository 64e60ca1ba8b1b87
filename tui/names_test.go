package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"rehang/corpus/study"
)

func TestNamesSavesEachDecisionAndResumes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settled.tsv")
	authors := &study.AuthorResult{Lists: []string{"us"}, Authors: []*study.Author{
		{Field: "Jane Sample", Status: study.Agreed},
		{Field: "Kim Sample", Status: study.Unsettled, Documents: 2, Counts: []study.NameCount{{Female: 5, Male: 5}}},
		{Field: "owl\x1b[2J", Status: study.Handle},
		{Field: "Sam Sample", Status: study.Unsettled},
	}}
	open := func() *Names {
		decisions, err := study.OpenDecisions(path, true)
		if err != nil {
			t.Fatal(err)
		}
		return NewNames(authors, decisions)
	}
	n := open()
	for _, key := range []rune{'m', 'n', tea.KeyUp, tea.KeyUp, 'f', 'j', 'x', tea.KeyBackspace} {
		n.Update(tea.KeyPressMsg{Code: key})
	}
	if saved, _ := os.ReadFile(path); string(saved) != "author\tlabel\nKim Sample\tF\nowl␛[2J\tnone\nSam Sample\t\n" {
		t.Errorf("saved %q", saved)
	}
	screen := open().View().Content
	for _, want := range []string{"2 of 3 settled", "F      Kim Sample      2  5 F, 5 M", "none   owl␛[2J", "▸         Sam Sample"} {
		if !strings.Contains(screen, want) {
			t.Errorf("no %q in\n%s", want, screen)
		}
	}

	if err := os.RemoveAll(filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	n.Update(tea.KeyPressMsg{Code: 'm'})
	if screen := n.View().Content; !strings.Contains(screen, "Not saved") || !strings.Contains(screen, "2 of 3") || n.Close() == nil {
		t.Errorf("after a failed save:\n%s", screen)
	}
}
