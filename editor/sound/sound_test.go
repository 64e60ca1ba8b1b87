package sound

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rehang/conllu"
)

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestACorpusNamesOnlyRecordings(t *testing.T) {
	dir := t.TempDir()
	dashed := write(t, dir, "--option.wav", "RIFF\x00\x00\x00\x00WAVE")
	write(t, dir, "list.wav", "#EXTM3U\nhttps://recordings.example/one.wav\n")
	write(t, dir, "list.m3u", "\x00")
	for source, want := range map[string]string{
		"--option.wav":                     dashed,
		"https://recordings.example/a.wav": "https://recordings.example/a.wav",
		"list.wav":                         "", "list.m3u": "", "missing.wav": "",
		"ftp://recordings.example/a.wav": "", `\\recordings.example\a.wav`: "",
	} {
		s := &conllu.Sentence{Words: []conllu.Word{{Form: "a", Misc: "AlignBegin=1500|AlignEnd=NaN"}}}
		s.SetMeta("sound_url", source)
		clip, err := Find(s, 0, []string{dir})
		if (err != nil) != (want == "") || err == nil && clip != (Clip{want, strings.HasPrefix(want, "https"), 1500 * time.Millisecond, toTheEnd}) {
			t.Errorf("%s gives %v, %v", source, clip, err)
		}
		if _, err := Find(s, 1, []string{dir}); err == nil {
			t.Errorf("a word with no end is played from %s", source)
		}
	}
}

func TestReadPlayer(t *testing.T) {
	for text, valid := range map[string]bool{
		Example: true, "": false, "player = 3": false, `player = ["./play", "{file}"]`: false, `player = ["sh", "-c", "play {file}"]`: false,
	} {
		path := write(t, t.TempDir(), "settings.toml", text)
		if _, err := ReadPlayer(path); (err == nil) != valid || err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
