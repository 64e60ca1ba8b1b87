package campaign

import (
	"strings"
	"testing"
)

func TestSettingsErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"scheme = 'ud'\nschme = 1\n":       `2: there is no setting "schme"`,
		"\n\ncolumns = ['upos']\n":         `3: columns must include "head" and "deprel"`,
		"\ncolumns = ['head', 'label']\n":  `2: "label" is not a column`,
		"[train]\nheld_out = 'ten'\n":      "2: ",
		"[train]\npreset = 'slow'\n":       "2: ",
		"\n[people.ann]\nrole = 'queen'\n": "2: ann's role must be",
	} {
		if _, err := parseSettings("f", text); err == nil || !strings.HasPrefix(err.Error(), "f:"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
