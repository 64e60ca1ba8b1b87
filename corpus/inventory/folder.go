package inventory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rehang/internal/parallel"
)

// A kind is one of UD's files. Each is a JSON object in which one member has a record for each language.
type kind struct {
	file, member string
	decode       func(record []byte, into *Inventory) error
}

var kinds = [...]kind{
	{"feats.json", "features", decodeFeatures},
	{"deprels.json", "deprels", decodeLabels},
	{"edeprels.json", "edeprels", decodeMarkers},
	{"data.json", "auxiliaries", decodeAuxiliaries},
	{"tospace.json", "expressions", decodeSpaces},
}

// maxFile is some forty times the size of the largest of UD's files.
const maxFile = 64 << 20

// A Folder is UD's lists for all its languages. It is safe for concurrent use.
type Folder struct {
	dir     string
	records [len(kinds)]map[string][]byte // by language, undecoded

	mu      sync.Mutex
	decoded map[string]*Inventory
}

// Open reads UD's files from a folder, which may also be a clone of UD's tools. It
// takes a few milliseconds, as a language is decoded only when it is asked for.
func Open(dir string) (*Folder, error) {
	dir = dataIn(dir)
	f := &Folder{dir: dir, decoded: map[string]*Inventory{}}
	var errs [len(kinds)]error
	parallel.For(len(kinds), parallel.Cores(), func(_, i int) {
		path := filepath.Join(dir, kinds[i].file)
		text, err := readFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			errs[i] = fmt.Errorf("%s: UD's inventories are not there (it has no %s); 'rehang inventory fetch' gets them", dir, kinds[i].file)
			return
		}
		if err == nil {
			f.records[i], err = kinds[i].divide(text)
		}
		if err != nil {
			errs[i] = damaged(path, err)
		}
	})
	return f, cmp.Or(errs[:]...)
}

func dataIn(dir string) string {
	if _, err := os.Stat(filepath.Join(dir, "data", kinds[0].file)); err == nil {
		return filepath.Join(dir, "data")
	}
	return dir
}

// Stamp returns a text that changes whenever one of UD's files in a folder does. It reads none.
func Stamp(dir string) string {
	var stamp strings.Builder
	dir = dataIn(dir)
	for _, k := range kinds {
		if info, err := os.Stat(filepath.Join(dir, k.file)); err == nil {
			fmt.Fprintln(&stamp, k.file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; 'rehang inventory fetch' gets UD's inventories afresh", path, err)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readLimited(file, info.Size())
}

// readLimited reads all of r, which is expected to have a size, if that is above 0.
func readLimited(r io.Reader, size int64) ([]byte, error) {
	if size <= maxFile {
		text := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
		if n, err := text.ReadFrom(io.LimitReader(r, maxFile+1)); err != nil || n <= maxFile {
			return text.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is over %d MiB", maxFile>>20)
}

// Has reports whether UD has lists for a language.
func (f *Folder) Has(code string) bool { return f.records[0][code] != nil || f.records[1][code] != nil }

// Language returns a language's lists, and keeps them. Those of one that UD lacks permit nothing.
func (f *Folder) Language(code string) (*Inventory, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if inv := f.decoded[code]; inv != nil {
		return inv, nil
	}
	inv := empty()
	for i, k := range kinds {
		if record := f.records[i][code]; record != nil {
			if err := k.decode(record, inv); err != nil {
				return nil, damaged(filepath.Join(f.dir, k.file), fmt.Errorf("the record of %.20q: %w", code, err))
			}
		}
	}
	f.decoded[strings.Clone(code)] = inv
	return inv, nil
}

// empty returns an inventory that permits nothing.
func empty() *Inventory {
	return &Inventory{
		Features: map[string]Feature{}, Labels: map[string]bool{}, Markers: map[string][]string{},
		Auxiliaries: []string{}, Copulas: []string{}, Spaces: []*regexp.Regexp{},
	}
}

// divide returns the text of each language's record. It follows only strings and
// brackets, which is ten times as fast as decoding what nobody will ask for.
func (k kind) divide(text []byte) (map[string][]byte, error) {
	var records map[string][]byte
	var last, language []byte // the last string, and the key of the record that is open
	depth, start, inside := 0, 0, false
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '"':
			from := i + 1
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			last = text[from:min(i, len(text))]
		case '{', '[':
			depth++
			switch {
			case depth == 2 && string(last) == k.member:
				records, inside = map[string][]byte{}, true
			case depth == 3:
				language, start = last, i
			}
		case '}', ']':
			depth--
			if depth == 2 && inside {
				records[string(language)] = text[start : i+1]
			}
			inside = inside && depth >= 2
		}
	}
	switch {
	case records == nil:
		return nil, fmt.Errorf("this is not one of UD's inventories, as it has no %q", k.member)
	case depth != 0:
		return nil, errors.New("it is cut short, or its brackets do not match")
	}
	return records, nil
}

// A number is a count, or a truth value, in any of the ways in which UD's tools have written one.
type number bool

func (n *number) UnmarshalJSON(text []byte) error {
	value := string(bytes.Trim(text, `"`))
	*n = value != "0" && value != "" && value != "false" && value != "null"
	return nil
}

func decodeFeatures(record []byte, into *Inventory) error {
	var features map[string]struct {
		Permitted        number
		UValues, LValues []string
		UnusedU          []string `json:"unused_uvalues"`
		UnusedL          []string `json:"unused_lvalues"`
		ByUPOS           map[string]map[string]number
	}
	err := json.Unmarshal(record, &features)
	for name, r := range features {
		f := Feature{bool(r.Permitted), sortedUnion(concat(r.UValues, r.LValues), concat(r.UnusedU, r.UnusedL)), map[string][]string{}}
		for tag, values := range r.ByUPOS {
			maps.DeleteFunc(values, func(_ string, used number) bool { return !bool(used) })
			f.ByTag[tag] = slices.Sorted(maps.Keys(values))
		}
		into.Features[name] = f
	}
	return err
}

func decodeLabels(record []byte, into *Inventory) error {
	var labels map[string]struct{ Permitted number }
	err := json.Unmarshal(record, &labels)
	for label, r := range labels {
		if r.Permitted {
			into.Labels[label] = true
		}
	}
	return err
}

func decodeMarkers(record []byte, into *Inventory) error {
	var markers map[string]struct{ Extends []string }
	err := json.Unmarshal(record, &markers)
	for marker, r := range markers {
		into.Markers[marker] = r.Extends
	}
	return err
}

func decodeAuxiliaries(record []byte, into *Inventory) error {
	var lemmas map[string]struct{ Functions []struct{ Function string } }
	err := json.Unmarshal(record, &lemmas)
	for lemma, r := range lemmas {
		for _, f := range r.Functions {
			if f.Function != "cop.PRON" {
				into.Auxiliaries = append(into.Auxiliaries, lemma)
			}
			if strings.HasPrefix(f.Function, "cop.") {
				into.Copulas = append(into.Copulas, lemma)
			}
		}
	}
	into.Auxiliaries, into.Copulas = sortedUnion(into.Auxiliaries, nil), sortedUnion(into.Copulas, nil)
	return err
}

func decodeSpaces(record []byte, into *Inventory) error {
	var expressions map[string]struct{}
	err := json.Unmarshal(record, &expressions)
	for expression := range expressions {
		re, _ := compileWhole(expression) // nil says that it could not be read
		into.Spaces = append(into.Spaces, re)
	}
	return err
}

// compileWhole compiles one of Python's expressions, whose classes know all scripts, to match a whole text.
func compileWhole(expression string) (*regexp.Regexp, error) {
	classes := map[byte]string{'w': `\pL\pM\p{Nd}\p{Pc}`, 'd': `\p{Nd}`, 's': `\s\pZ`}
	var text strings.Builder
	inClass := false
	for rest := expression; rest != ""; {
		piece, n := rest[:1], 1
		switch {
		case piece == "[" || piece == "]":
			inClass = piece == "["
		case piece != `\` || len(rest) == 1:
		case rest[1] == 'u' && len(rest) >= 6:
			piece, n = `\x{`+rest[2:6]+`}`, 6
		case classes[rest[1]] != "" && inClass:
			piece, n = classes[rest[1]], 2
		case classes[rest[1]] != "":
			piece, n = "["+classes[rest[1]]+"]", 2
		default:
			piece, n = rest[:2], 2
		}
		text.WriteString(piece)
		rest = rest[n:]
	}
	if _, err := regexp.Compile(text.String()); err != nil { // in brackets, "a)(b" would pass
		return nil, err
	}
	return regexp.Compile(`^(?:` + text.String() + `)$`)
}
