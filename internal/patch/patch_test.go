package patch_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"rehang/internal/codec"
	"rehang/internal/patch"
)

func FuzzPatch(f *testing.F) {
	long := strings.Repeat("1\tСовы\tnsubj\n", 9)
	for _, text := range []string{"", long, long + "more", long[:len(long)-1], strings.Replace(long, "ы", "а", 2), strings.Replace(long, "С", "ѡ", 1), "#\n" + long} {
		f.Add(long, text)
		f.Add(text, long)
	}
	f.Fuzz(func(t *testing.T, old, text string) {
		var read patch.Patch
		if codec.Decode(text, &read) {
			read.Apply(old) // any patch either fits or is refused
		}
		splice := patch.Between(old, text)
		if utf8.ValidString(text) && !utf8.ValidString(splice.Insert) {
			t.Errorf("%q cuts a character", splice.Insert)
		}
		lines, _ := patch.ByLines(old, text, 4*len(old+text))
		for _, p := range []patch.Patch{{splice}, lines} {
			if !codec.Decode(string(codec.Encode(&p, 0)), &read) {
				t.Fatalf("%v cannot be read back", p)
			}
			if got, ok := read.Apply(old); !ok || got != text {
				t.Errorf("got %q", got)
			}
		}
	})
}
