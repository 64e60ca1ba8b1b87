package campaign

import (
	"regexp"
	"slices"
	"testing"

	"rehang/conllu"
)

func FuzzSettings(f *testing.F) {
	f.Add(newSettings("ud", "ud", "fi") + "[people.ann]\nrole = \"annotator\"\nkeys = []\n[keys]\nhead = [\"h\"]\n")
	f.Add("columns = [“head”]\n[train]\nheld_out = \"ten\"")
	located := regexp.MustCompile(`^rehang\.toml:(\d+:)? .`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseSettings("rehang.toml", text)
		switch {
		case err != nil && !located.MatchString(err.Error()):
			t.Errorf("the error does not name the file: %v", err)
		case err == nil && (!slices.Contains(s.Columns, conllu.Head) || s.Train.HeldOut < 0 || s.Train.HeldOut > 50 || s.Train.Every < 0):
			t.Errorf("accepted %+v", s)
		}
	})
}
