package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/inventory"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/parser"
)

// Settings is a project's rehang.toml.
type Settings struct {
	Scheme   string          `toml:"scheme"` // ud, sud, sd, open, or a file
	Language string          `toml:"language"`
	UDData   string          `toml:"ud_data"` // the folder of UD's inventories, or ""
	Columns  []conllu.Column `toml:"-"`       // those that the project annotates
	Show     []string        `toml:"show"`
	Order    string          `toml:"order"`
	Approval layers.Approval `toml:"-"`

	Train     TrainSettings       `toml:"train"`
	Converter ConverterSettings   `toml:"converter"`
	Serve     ServeSettings       `toml:"serve"`
	Keys      map[string][]string `toml:"keys"`
	People    map[string]Person   `toml:"people"`
}

// TrainSettings says how the project's parser is trained.
type TrainSettings struct {
	Preset  parser.Preset `toml:"preset"`
	Encoder string        `toml:"encoder"`  // multilingual, english, a Hub id or a folder; "" for none
	HeldOut int           `toml:"held_out"` // percent of the gold
	Every   int           `toml:"every"`    // the most new gold sentences between trainings in the background; 0 for none
	Mix     []string      `toml:"mix"`      // FILE[:WEIGHT]
	Never   []string      `toml:"never"`    // files whose sentences are never trained on
}

// ConverterSettings says how the project converts Penn trees.
type ConverterSettings struct {
	Rules string `toml:"rules"` // a file or folder of rules that override the built-in ones
}

// ServeSettings are the limits of the SSH server.
type ServeSettings struct {
	Sittings int `toml:"sittings"` // the most screens and exports that one key may have open
}

// A Person is someone who may come in over SSH.
type Person struct {
	Role Role     `toml:"role"`
	Keys []string `toml:"keys"` // lines as in authorized_keys
}

// A Role is what a person does.
type Role string

// The roles.
const (
	Annotator   Role = "annotator"
	Adjudicator Role = "adjudicator"
)

// The working orders.
const (
	corpusOrder    = "corpus"
	UncertainOrder = "uncertain"
)

const settingsTemplate = `# The settings of this rehang project. Paths are relative to this file.

# The labels: "ud", "sud", "sd", "open" (those in the data), or a scheme file.
%s

# The built-in English model is used only for "en", or with none for text that it knows.
%s

# The folder in which UD lists what the language permits. 'rehang inventory fetch' fills it.
ud_data = ""

# The columns that are annotated: they are always shown, they decide disputes,
# and they are all that the parser writes. Other columns are carried along.
%s

# Attributes of MISC that the editor shows beside each word, such as "Gloss".
show = []

# "corpus", or "uncertain" for the sentences that teach the parser most first.
order = "corpus"

# Whose work waits for an adjudicator's approval where nobody else annotates the
# sentence: "everyone", or some names, as in ["ann", "bob"].
approval = []

[train]
# A pretrained encoder makes the parser far better: "multilingual", "english",
# "none", an id on the Hugging Face Hub, or a folder. 'rehang fetch' downloads it.
encoder = "none"
preset = "standard"
held_out = 10 # percent of the gold on which new models are judged
every = 100   # the most new gold sentences between retrainings; 0 for no retraining
mix = []      # other treebanks to learn from, as "FILE" or "FILE:WEIGHT"
never = []    # files whose sentences are never trained on
`

// newSettings returns those of a new project. One in Universal Dependencies annotates lemmas and features too.
func newSettings(schemeName, base, language string) string {
	columns := `columns = ["upos", "head", "deprel"]`
	if base == scheme.UD || base == scheme.SUD {
		columns = `columns = ["lemma", "upos", "feats", "head", "deprel"]`
	}
	return fmt.Sprintf(settingsTemplate, setting("scheme", schemeName), setting("language", language), columns)
}

func setting(key string, value any) string {
	quoted, _ := json.Marshal(value) // strings and lists of them always encode, and as TOML's do
	return key + " = " + string(quoted)
}

func (p *Project) settingsText() (string, error) { return files.ReadText(p.Path(settingsFile)) }

// Outdated reports whether rehang.toml, the scheme's file or UD's inventories have changed since the project was opened.
func (p *Project) Outdated() bool {
	text, err := p.settingsText()
	return err != nil || text != p.settingsRead || p.schemeText() != p.schemeRead
}

// schemeText returns that of the scheme's file, if it has one that can be read, and the stamp of UD's inventories.
func (p *Project) schemeText() (text string) {
	if !scheme.IsBuiltIn(p.Settings.Scheme) {
		text, _ = files.ReadText(p.Path(p.Settings.Scheme)) // loading it tells why
	}
	if p.Settings.UDData != "" {
		text += inventory.Stamp(p.Path(p.Settings.UDData))
	}
	return text
}

func (p *Project) loadSettings() (err error) {
	if p.settingsRead, err = p.settingsText(); err != nil {
		return err
	}
	if p.Settings, err = parseSettings(p.Path(settingsFile), p.settingsRead); err != nil {
		return err
	}
	name := p.Settings.Scheme
	if !scheme.IsBuiltIn(name) {
		if info, err := os.Stat(p.Path(name)); err != nil || info.IsDir() {
			return fmt.Errorf(`%s:%d: the scheme is "ud", "sud", "sd", "open" or a file, and there is no file %q`,
				p.Path(settingsFile), lineOf(p.settingsRead, "scheme"), name)
		}
		name = p.Path(name)
	}
	p.schemeRead = p.schemeText()
	sc, err := scheme.Load(name)
	if err != nil {
		return err
	}
	udData := p.Settings.UDData
	if udData != "" {
		udData = p.Path(udData)
	}
	p.Scheme = sc.In(p.Settings.Language, udData)
	return nil
}

// parseSettings reads the text of a settings file, which errors call name.
func parseSettings(name, text string) (Settings, error) {
	file := struct {
		Settings
		Columns  []string `toml:"columns"`
		Approval any      `toml:"approval"`
	}{
		Settings{Scheme: "ud", Order: corpusOrder, Train: TrainSettings{HeldOut: 10, Every: 100}, Serve: ServeSettings{Sittings: 4}},
		[]string{"upos", "head", "deprel"},
		nil,
	}
	if err := files.DecodeTOML(name, text, &file); err != nil {
		return Settings{}, err
	}
	if near, err := file.complete(file.Columns); err != nil {
		return Settings{}, fmt.Errorf("%s:%d: %w", name, lineOf(text, near), err)
	}
	approval, ok := approvalOf(file.Approval)
	if !ok {
		return Settings{}, fmt.Errorf(`%s:%d: approval is "everyone", or a list of names such as ["ann", "bob"]`, name, lineOf(text, "approval"))
	}
	file.Settings.Approval = approval
	return file.Settings, nil
}

// Everyone stands for all people in the setting of approval.
const Everyone = "everyone"

func approvalOf(value any) (a layers.Approval, ok bool) {
	list, ok := value.([]any)
	for _, item := range list {
		name, isText := item.(string)
		a.Names, ok = append(a.Names, name), ok && isText && checkName(name) == nil
	}
	if value == Everyone || slices.Contains(a.Names, Everyone) {
		return layers.Approval{Everyone: true}, true
	}
	return a, ok || value == nil
}

// lineOf returns the number of the first line that begins in a given way, or 1.
func lineOf(text, start string) int {
	lines := strings.Split(text, "\n")
	return 1 + max(0, slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), start) }))
}

// complete checks the settings, and adds the columns of the given names. With an
// error it returns how the line at fault begins.
func (s *Settings) complete(columns []string) (near string, _ error) {
	for _, name := range columns {
		var c conllu.Column
		if err := c.UnmarshalText([]byte(name)); err != nil {
			return "columns", err
		}
		if c != conllu.ID && c != conllu.Form { // the words always count
			s.Columns = append(s.Columns, c)
		}
	}
	if s.Train.Encoder == NoEncoder {
		s.Train.Encoder = ""
	}
	slices.Sort(s.Columns)
	switch s.Columns = slices.Compact(s.Columns); {
	case !slices.Contains(s.Columns, conllu.Head) || !slices.Contains(s.Columns, conllu.Deprel):
		return "columns", errors.New(`columns must include "head" and "deprel"`)
	case s.Order != corpusOrder && s.Order != UncertainOrder:
		return "order", fmt.Errorf("order is %q or %q, not %q", corpusOrder, UncertainOrder, s.Order)
	case s.Train.HeldOut < 0 || s.Train.HeldOut > 50:
		return "held_out", fmt.Errorf("held_out is a percentage from 0 to 50, not %d", s.Train.HeldOut)
	case s.Serve.Sittings < 1:
		return "sittings", fmt.Errorf("sittings is a number from 1 up, not %d", s.Serve.Sittings)
	case s.Train.Every < 0:
		return "every", fmt.Errorf("every is a number of sentences, or 0 for never, not %d", s.Train.Every)
	}
	for _, name := range slices.Sorted(maps.Keys(s.People)) {
		if err := checkName(name); err != nil {
			return "[people", err
		}
		if role := s.People[name].Role; role != Annotator && role != Adjudicator {
			return "[people." + name, fmt.Errorf("%s's role must be %q or %q", name, Annotator, Adjudicator)
		}
	}
	return "", nil
}

// editSettings changes rehang.toml as it now is, unless that would spoil it.
func (p *Project) editSettings(edit func(text string) (string, error)) error {
	unlock, err := p.Store.Lock("settings")
	if err != nil {
		return err
	}
	defer unlock()
	text, err := p.settingsText()
	if err != nil {
		return err
	}
	if text, err = edit(text); err != nil {
		return err
	}
	if _, err := parseSettings(p.Path(settingsFile), text); err != nil {
		return err
	}
	if err := writeText(p.Path(settingsFile), text); err != nil {
		return err
	}
	return p.loadSettings()
}

// set gives a setting at the top of rehang.toml a text or a list, and changes nothing else there.
func (p *Project) set(key string, value any) error {
	line := regexp.MustCompile(`(?m)^[ \t]*` + key + `[ \t]*=[ \t]*(\[[^\]]*\]|[^\r\n]*)`)
	return p.editSettings(func(text string) (string, error) {
		top := len(text)
		if table := regexp.MustCompile(`(?m)^[ \t]*\[`).FindStringIndex(text); table != nil {
			top = table[0]
		}
		if at := line.FindStringIndex(text[:top]); at != nil {
			return text[:at[0]] + setting(key, value) + text[at[1]:], nil
		}
		return setting(key, value) + "\n" + text, nil
	})
}

func (p *Project) setScheme(name string) error { return p.set("scheme", name) }

// SetUDData names the folder of UD's inventories in rehang.toml. If that is in the project, git is to ignore it.
func (p *Project) SetUDData(dir string) error {
	dir = relative(p.Dir, dir)
	if filepath.IsLocal(dir) && dir != "." {
		if err := ignoreInGit(p.Dir, dir+"/"); err != nil {
			return err
		}
	}
	return p.set("ud_data", dir)
}

// RequireApproval sets whose work needs approval: some people's, nobody's, or [Everyone]'s.
func (p *Project) RequireApproval(names []string) error {
	var value any = append([]string{}, names...)
	if slices.Contains(names, Everyone) {
		value = Everyone
	}
	if err := p.set("approval", value); err != nil {
		return err
	}
	return p.followHolds()
}

// AddPerson adds someone to rehang.toml, after all that is there.
func (p *Project) AddPerson(name string, person Person) error {
	if _, known := p.Settings.People[name]; known {
		return fmt.Errorf("%s is in %s already; change their role or keys there", name, settingsFile)
	}
	return p.editSettings(func(text string) (string, error) {
		table, err := toml.Marshal(map[string]map[string]Person{"people": {name: person}})
		return text + "\n" + strings.TrimPrefix(string(table), "[people]\n"), err
	})
}
