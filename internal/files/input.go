// Package files opens what users name on a command line, and writes files
// atomically.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rehang/conllu"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// A Format is a kind of input. It is a pflag.Value, for --from.
type Format string

// The formats. CoNLLU includes CoNLL-U Plus and CoNLL-X.
const (
	CoNLLU   Format = "conllu"
	Penn     Format = "penn"
	Text     Format = "text"
	Markdown Format = "markdown"
)

var formats = map[string]Format{
	"conllu": CoNLLU, "conllup": CoNLLU, "cupt": CoNLLU, "conll": CoNLLU, "conllx": CoNLLU,
	"penn": Penn, "ptb": Penn, "mrg": Penn, "tree": Penn,
	"text": Text, "txt": Text,
	"markdown": Markdown, "md": Markdown,
}

// IsText reports whether f is running text, which is still to be cut into sentences.
func (f Format) IsText() bool { return f == Text || f == Markdown }

// FormatOf returns the format that a file's extension names, or "".
func FormatOf(path string) Format {
	ext := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	return formats[strings.TrimPrefix(ext, ".")]
}

// Set takes the name of a format, or one of its extensions.
func (f *Format) Set(name string) error {
	if *f = formats[strings.ReplaceAll(strings.ToLower(name), "-", "")]; *f == "" {
		return errors.New("the formats are conllu, penn, text and markdown")
	}
	return nil
}

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (*Format) Type() string { return "FORMAT" }

// Expand replaces each folder among paths with the files of the given formats
// under it, in lexical order, leaving out hidden ones.
func Expand(paths []string, wanted ...Format) ([]string, error) {
	var all []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			all = append(all, root)
			continue
		}
		before := len(all)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", filepath.Join(root, path), cause(err))
			case path != "." && strings.HasPrefix(d.Name(), "."):
				if d.IsDir() {
					return fs.SkipDir
				}
			case !d.IsDir() && slices.Contains(wanted, FormatOf(path)):
				all = append(all, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(all) == before {
			return nil, fmt.Errorf("%s: this folder has no treebank files", root)
		}
	}
	for _, path := range all {
		inputs.Store(path, true)
	}
	return all, nil
}

// Name returns what messages call path.
func Name(path string) string {
	if path == Stdin {
		return "(standard input)"
	}
	return path
}

// openStdin opens standard input.
var openStdin = func() io.ReadCloser { return io.NopCloser(os.Stdin) }

// WatchStdin makes a read of standard input, even one that is waiting, fail with
// the error of ctx once that ends. It is for main to call, before any [Open].
func WatchStdin(ctx context.Context) {
	openStdin = func() io.ReadCloser {
		r, w := io.Pipe()
		context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(w, os.Stdin)
			w.CloseWithError(cmp.Or(ctx.Err(), err)) // Ctrl-C may have ended the pipe's writer too
		}()
		return r
	}
}

// Open opens a file or standard input, decompressing a file named *.gz.
func Open(path string) (io.ReadCloser, error) {
	inputs.Store(path, true)
	return open(path)
}

// OpenRaw is [Open] for a file that is to be read as it is, whatever its name.
func OpenRaw(path string) (*os.File, error) {
	inputs.Store(path, true)
	return os.Open(path)
}

// inputs holds the paths that this process has opened, or been told to.
var inputs sync.Map

// IsInput reports whether a file, under any name, is one that [Open] or [Expand] has been given.
func IsInput(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	for name := range inputs.Range {
		input, err := os.Stat(name.(string))
		if name == Stdin {
			input, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(info, input) {
			return true
		}
	}
	return false
}

// Peek returns what read makes of a file, which does not thereby become an input.
func Peek[T any](path string, read func(io.Reader) (T, error)) (T, error) {
	f, err := open(path)
	if err != nil {
		return *new(T), err
	}
	defer f.Close() //nolint:errcheck // only read
	return read(f)
}

func open(path string) (io.ReadCloser, error) {
	if path == Stdin {
		return openStdin(), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, cause(err))
	}
	if !isGzip(path) {
		return f, nil
	}
	z, err := unzip(f)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return z, nil
}

// cause drops the operation and path that package os puts in its errors.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// Sentences yields the sentences of a CoNLL file. An error is the last thing
// that it yields.
func Sentences(path string) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		f, err := Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer f.Close() //nolint:errcheck // only read
		conllu.NewReader(f, Name(path)).All()(yield)
	}
}

// ReadSentences reads all the sentences of the given CoNLL files and folders.
func ReadSentences(paths ...string) ([]*conllu.Sentence, error) {
	paths, err := Expand(paths, CoNLLU)
	if err != nil {
		return nil, err
	}
	var all []*conllu.Sentence
	for _, path := range paths {
		for s, err := range Sentences(path) {
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// Weighted reads an argument of the form FILE[:WEIGHT]. The weight is 1 unless
// given. A file's own name may hold a colon.
func Weighted(arg string) (path string, weight float64, err error) {
	colon := strings.LastIndexByte(arg, ':')
	weight, err = strconv.ParseFloat(arg[colon+1:], 64)
	hasWeight := colon > 0 && err == nil
	if _, err := os.Stat(arg); err == nil || !hasWeight {
		return arg, 1, nil
	}
	if !(weight > 0) || math.IsInf(weight, 0) {
		return "", 0, fmt.Errorf("%s: a weight is a number above 0, such as 5 or 0.5", arg)
	}
	return arg[:colon], weight, nil
}
