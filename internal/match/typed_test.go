package match

import "testing"

func TestBegins(t *testing.T) {
	for _, c := range []struct {
		text, typed   string
		begins, whole bool
	}{
		{"Işık", "ışık", true, true},
		{"ışıklar", "IŞIK", true, false},
		{"İstanbul", "ist", true, false},
		{"iyi", "İYİ", true, true},
		{"It", "it", true, true},
		{"sınır", "sinir", false, false},
		{"İl", "ıl", false, false},
		{"οδος", "ΟΔΟΣ", true, true},
		{"ΟΔΟΣ", "οδος", true, true},
		{"cafe\u0301", "caf\u00e9", true, true},
		{"caf\u00e9s", "CAFE\u0301", true, false},
		{"cafe\u0301", "cafe", false, false},
		{"ca", "cat", false, false},
	} {
		if begins, whole := Begins(c.text, c.typed); begins != c.begins || whole != c.whole {
			t.Errorf("Begins(%q, %q) = %v, %v", c.text, c.typed, begins, whole)
		}
	}
}
