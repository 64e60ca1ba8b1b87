package release

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rehang/conllu"
)

// The files that a repository has beside its data.
const (
	readmeFile       = "README.md"
	plainReadmeFile  = "README.txt"
	licenseFile      = "LICENSE.txt"
	contributingFile = "CONTRIBUTING.md"
)

var (
	dataName       = regexp.MustCompile(`^([a-z]{2,3}_[a-z0-9]+)-ud-(train|dev|test)(-[a-z0-9]+)?\.conllu$`)
	repositoryName = regexp.MustCompile(`^UD_[^-]+-([A-Za-z0-9]+)$`)
)

// A Repository is a treebank's folder, as it stood when it was opened. It need not exist.
type Repository struct {
	Dir  string
	Name string // with which its data files begin, such as "cy_ccg"; see [Repository.Christen]

	Converted bool // the trees were annotated in another scheme

	entries []string
	texts   map[string]string // of the files beside the data
}

// Open reads a folder's list of files, its README and the like.
func Open(dir string) (*Repository, error) {
	r := &Repository{Dir: dir, texts: map[string]string{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		r.entries = append(r.entries, name)
		// Where capitals do not count, writing README.md would replace a readme.md.
		for _, known := range []string{readmeFile, plainReadmeFile, licenseFile, contributingFile} {
			if strings.EqualFold(name, known) {
				text, err := os.ReadFile(filepath.Join(dir, name))
				if err != nil {
					return nil, err
				}
				if strings.HasPrefix(known, "README") && (!utf8.Valid(text) || slices.Contains(text, 0)) {
					return nil, fmt.Errorf("%s: this is not UTF-8, which UD asks for; save it as that", filepath.Join(dir, name))
				}
				r.texts[known] = string(text)
			}
		}
	}
	return r, nil
}

// DataFiles returns the paths of the files that hold a part, under any treebank's name.
func (r *Repository) DataFiles(part Part) (paths []string) {
	for _, name := range r.entries {
		if m := dataName.FindStringSubmatch(name); m != nil && Part(m[2]) == part {
			paths = append(paths, filepath.Join(r.Dir, name))
		}
	}
	return paths
}

// Path returns that of a part's file.
func (r *Repository) Path(part Part) string {
	return filepath.Join(r.Dir, r.Name+"-ud-"+string(part)+".conllu")
}

// Language returns the code in the repository's name.
func (r *Repository) Language() string {
	code, _, _ := strings.Cut(r.Name, "_")
	return code
}

// Christen sets the repository's name: the one given, or else that of its data files, or one
// made of the language and the folder's name, or that of the files which the corpus came from.
func (r *Repository) Christen(given, language string, sources []string) error {
	nameIn := func(paths []string) string {
		for _, path := range paths {
			if m := dataName.FindStringSubmatch(strings.TrimSuffix(filepath.Base(path), ".gz")); m != nil {
				return m[1]
			}
		}
		return ""
	}
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return err
	}
	inherited, made := nameIn(sources), ""
	code, _, _ := strings.Cut(inherited, "_")
	if m := repositoryName.FindStringSubmatch(filepath.Base(dir)); m != nil && cmp.Or(language, code) != "" {
		made = cmp.Or(language, code) + "_" + strings.ToLower(m[1])
	}
	r.Name = cmp.Or(given, nameIn(r.entries), made, inherited)
	switch {
	case r.Name == "" && language == "":
		return errors.New("the files are named after the language: set its code as language in rehang.toml")
	case r.Name == "":
		return fmt.Errorf("the files are named after the treebank: call the folder UD_Language-Treebank, as UD does, or give --name %s_treebank", language)
	case !dataName.MatchString(filepath.Base(r.Path(Test))) || strings.ContainsAny(r.Name, `/\`):
		return fmt.Errorf("%q is not a treebank's name: a language's code and small letters or digits, as in cy_ccg", r.Name)
	case language != "" && r.Language() != language:
		return fmt.Errorf("%s is the name of a treebank in %s, but the project's language is %s", r.Name, r.Language(), language)
	}
	return nil
}

// A Paper is a file beside the data that is to be written.
type Paper struct{ Path, Text string }

// Inspect returns the README and licence that the repository lacks, what would stand in the
// way of releasing some gold once they are written, and what is worth a look. A README that
// is there is only ever added to, and only if it has no block of metadata.
func (r *Repository) Inspect(gold []*conllu.Sentence, annotated []conllu.Column) (papers []Paper, obstacles, remarks []string) {
	object := func(format string, args ...any) { obstacles = append(obstacles, fmt.Sprintf(format, args...)) }
	has := func(name string) bool { _, ok := r.texts[name]; return ok }
	write := func(name, text string) {
		if at := slices.IndexFunc(r.entries, func(entry string) bool { return strings.EqualFold(entry, name) }); at >= 0 {
			name = r.entries[at]
		}
		papers = append(papers, Paper{filepath.Join(r.Dir, name), text})
	}
	name, f := readmeFile, factsOf(gold)
	if has(plainReadmeFile) && has(readmeFile) {
		object("There are both %s and %s; keep one.", readmeFile, plainReadmeFile)
	} else if has(plainReadmeFile) {
		name = plainReadmeFile
	}
	text := cmp.Or(r.texts[name], emptyReadme())
	if !strings.Contains(text, blockTitle) {
		for !strings.HasSuffix(text, "\n\n") {
			text += "\n"
		}
		text += f.block(annotated, r.Converted)
		write(name, text)
	}
	readme := parseReadme(text)
	faults, doubts := readme.faults(f)
	for _, fault := range faults {
		object("%s: %s.", name, fault)
	}
	for _, doubt := range doubts {
		remarks = append(remarks, fmt.Sprintf("%s: %s.", name, doubt))
	}
	if license := licenseText(readme.values["License"]); !has(licenseFile) && license != "" {
		write(licenseFile, license)
	} else if !has(licenseFile) {
		object("%s is missing. It is written for you once the README names a Creative Commons licence.", licenseFile)
	}
	if !has(contributingFile) {
		object("%s is missing. UD's own text comes with the repository that UD makes for you, and is the same in every one.", contributingFile)
	}
	for _, name := range []string{name, licenseFile, contributingFile} {
		if strings.Contains(r.texts[name], "\r") {
			object("%s has Windows line ends, and UD asks for LF.", name)
		}
	}
	if strays := r.strays(); strays != nil {
		object("UD allows no other files here; move these to not-to-release/: %.300s.", strings.Join(strays, ", "))
	}
	return papers, obstacles, remarks
}

func (r *Repository) strays() (names []string) {
	allowed := []string{readmeFile, plainReadmeFile, licenseFile, contributingFile, "not-to-release", "stats.xml", "eval.log"}
	for _, part := range Parts {
		allowed = append(allowed, filepath.Base(r.Path(part)))
	}
	for _, name := range r.entries {
		if !strings.HasPrefix(name, ".") && !slices.Contains(allowed, name) {
			names = append(names, name)
		}
	}
	return names
}
