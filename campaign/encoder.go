package campaign

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rehang/parser"
)

// NoEncoder is how settings and flags say that there is none.
const NoEncoder = "none"

// isEncoderFolder reports whether the encoder of a name is the folder at path.
func isEncoderFolder(name, path string) bool {
	if slices.Contains([]string{"", NoEncoder, parser.MultilingualEncoder, parser.EnglishEncoder}, name) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || strings.HasPrefix(name, ".")
}

// EncoderName returns the name by which the parser finds the project's encoder, or "".
func (p *Project) EncoderName() string {
	name := p.Settings.Train.Encoder
	if isEncoderFolder(name, p.Path(name)) {
		return p.Path(name)
	}
	return name
}

var (
	encoderLine = regexp.MustCompile(`(?m)^([ \t]*(?:train\.)?)encoder[ \t]*=[ \t]*(?:"(?:\\.|[^"\n])*"|'[^'\n]*')`)
	trainHeader = regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*train[ \t]*\][^\r\n]*`)
)

// SetEncoder changes the encoder in rehang.toml, and nothing else there. A folder
// is named from the current one.
func (p *Project) SetEncoder(name string) error {
	if isEncoderFolder(name, name) && !filepath.IsAbs(name) {
		// With its dot, it is not taken for an id on the Hub where the folder is missing.
		if name = relative(p.Dir, name); !strings.HasPrefix(name, ".") && !filepath.IsAbs(name) {
			name = "./" + name
		}
	}
	text, err := p.settingsText()
	if err != nil {
		return err
	}
	line := setting("encoder", name)
	if at := encoderLine.FindStringSubmatchIndex(text); at != nil {
		text = text[:at[3]] + line + text[at[1]:]
	} else if at := trainHeader.FindStringIndex(text); at != nil {
		text = text[:at[1]] + "\n" + line + text[at[1]:]
	} else {
		text += "\n[train]\n" + line + "\n"
	}
	if s, err := parseSettings(settingsFile, text); err != nil || cmp.Or(s.Train.Encoder, NoEncoder) != name {
		return fmt.Errorf("%s is laid out in a way that rehang cannot change: put %s in its train table", p.Path(settingsFile), line)
	}
	return p.replaceSettings(text)
}

func (p *Project) replaceSettings(text string) error {
	if err := writeText(p.Path(settingsFile), text); err != nil {
		return err
	}
	return p.loadSettings()
}
