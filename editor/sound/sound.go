// Package sound plays the recording of a sentence or a word.
//
// A corpus names a recording in a "sound_url" comment, and times in it in the MISC
// attributes AlignBegin and AlignEnd. A corpus is not trusted: it chooses neither the
// program nor any of its options, no shell is used, and a [Clip] says if it is remote.
package sound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/internal/files"
)

// A Clip is a stretch of a recording.
type Clip struct {
	Source     string // the absolute path of a file, or an http or https address
	Remote     bool
	Start, End time.Duration
}

// toTheEnd is the End of a clip that has none.
const toTheEnd = 1000 * time.Hour

// Find returns the clip of a word, or for 0 of the sentence. A relative path is looked for in each of dirs.
func Find(s *conllu.Sentence, word int, dirs []string) (Clip, error) {
	source, _ := s.Meta("sound_url")
	if source == "" {
		return Clip{}, errors.New("this sentence has no sound_url")
	}
	clip := Clip{Start: toTheEnd}
	for id, w := range s.Rows() {
		begin, hasBegin := milliseconds(w.MiscValue("AlignBegin"))
		end, hasEnd := milliseconds(w.MiscValue("AlignEnd"))
		covers := word == 0 || id.Empty == 0 && id.Word <= word && word <= max(id.Word, id.Last)
		if covers && hasBegin {
			clip.Start = min(clip.Start, begin)
		}
		if covers && hasEnd {
			clip.End = max(clip.End, end)
		}
	}
	if word > 0 && clip.End <= clip.Start {
		return Clip{}, errors.New("this word has no AlignBegin and AlignEnd")
	}
	if clip.Start == toTheEnd {
		clip.Start = 0
	}
	if clip.End <= clip.Start {
		clip.End = toTheEnd
	}
	if address, err := url.Parse(source); err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") {
		clip.Source, clip.Remote = address.String(), true
		return clip, nil
	}
	var err error
	clip.Source, err = locate(source, dirs)
	return clip, err
}

func milliseconds(text string) (time.Duration, bool) {
	ms, err := strconv.ParseFloat(text, 64)
	return time.Duration(ms * float64(time.Millisecond)), err == nil && ms >= 0 && ms < float64(toTheEnd.Milliseconds())
}

// locate finds a recording on this machine. A playlist is none: it could send the player anywhere.
func locate(name string, dirs []string) (string, error) {
	recordings := strings.Fields(".wav .mp3 .ogg .oga .opus .flac .m4a .aac .aif .aiff .au .mp4 .mkv .webm .mov")
	if slashed := strings.ReplaceAll(name, `\`, "/"); strings.HasPrefix(slashed, "//") || strings.Contains(slashed, "://") ||
		!slices.Contains(recordings, strings.ToLower(filepath.Ext(name))) {
		return "", fmt.Errorf("the sound_url %q is neither an http or https address nor a file such as one.wav", name)
	}
	if filepath.IsAbs(name) {
		dirs = []string{""}
	}
	var tried []string
	for _, dir := range dirs {
		path, err := filepath.Abs(filepath.Join(dir, name))
		tried = append(tried, path)
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
			continue
		}
		return path, checkRecording(path)
	}
	return "", fmt.Errorf("there is no recording at %s", cmp.Or(strings.Join(tried, " or "), name))
}

func checkRecording(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // it is only read
	head, err := io.ReadAll(io.LimitReader(f, 512))
	if err == nil && (strings.HasPrefix(http.DetectContentType(head), "text/") || strings.HasPrefix(string(head), "#EXT")) {
		return fmt.Errorf("%s is text, and no recording", path)
	}
	return err
}

// A Player is a program and its arguments, in which {file}, {start}, {end} and {length} stand for a clip's.
type Player []string

// Example is a setting that names a player.
const Example = `player = ["mpv", "--no-video", "--start={start}", "--end={end}", "{file}"]`

// ReadPlayer returns the player in a person's own settings file.
func ReadPlayer(path string) (Player, error) {
	var settings struct {
		Player Player `toml:"player"`
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		text, err := files.ReadText(path)
		if err == nil {
			err = files.DecodeTOML(path, text, &settings)
		}
		if err != nil {
			return nil, err
		}
	}
	switch p := settings.Player; {
	case len(p) == 0 || !slices.Contains(p[1:], "{file}"):
		return nil, fmt.Errorf("to play sound, put a line like this in %s: %s", path, Example)
	case filepath.Base(p[0]) != p[0] && !filepath.IsAbs(p[0]): // it would be looked for in the project
		return nil, fmt.Errorf("%s: name the player by its whole path, or by its name alone", path)
	}
	return settings.Player, nil
}

// Play plays a clip to its end, or until ctx ends. The player has no part of the terminal.
func (p Player) Play(ctx context.Context, clip Clip) error {
	seconds := func(d time.Duration) string {
		return strconv.FormatFloat(math.Round(d.Seconds()*1000)/1000, 'f', -1, 64)
	}
	times := strings.NewReplacer("{start}", seconds(clip.Start), "{end}", seconds(clip.End), "{length}", seconds(clip.End-clip.Start))
	args := slices.Clone(p[1:])
	for i, arg := range args {
		args[i] = times.Replace(arg)
		if arg == "{file}" { // only ever a whole argument, and so never part of a script
			args[i] = clip.Source
		}
	}
	if err := exec.CommandContext(ctx, p[0], args...).Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the player %s failed: %w", p[0], err)
	}
	return nil
}
