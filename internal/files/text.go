package files

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotText is the cause given for bytes that [Decode] refuses.
var ErrNotText = errors.New("this is not UTF-8 text; save the file as UTF-8, or unpack it if it is compressed")

// Decode returns the text of r, which is UTF-8 or, after a byte-order mark,
// UTF-16. At the first byte that is neither, it fails with [ErrNotText].
func Decode(r io.Reader) io.Reader {
	text := transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	return readerFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		if errors.Is(err, encoding.ErrInvalidUTF8) {
			err = ErrNotText
		}
		return n, err
	})
}

// maxText is the size of the largest file of rules, settings or metadata.
const maxText = 16 << 20

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText returns all of a small text file, decoded, with LF line ends.
func ReadText(path string) (string, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // only read
	return ReadAll(f, Name(path))
}

// ReadAll is [ReadText] for a file that is open, and has the given name in errors.
func ReadAll(r io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), maxText+1))
	text, _, binary := strings.Cut(lineFeeds.Replace(string(data)), "\x00")
	switch {
	case binary || errors.Is(err, ErrNotText):
		return "", fmt.Errorf("%s:%d: %w", name, 1+strings.Count(text, "\n"), ErrNotText)
	case err != nil:
		return "", fmt.Errorf("%s: %w", name, cause(err))
	case len(data) > maxText:
		return "", fmt.Errorf("%s: at over %d MiB, this cannot be the right file", name, maxText>>20)
	}
	return text, nil
}

// DecodeTOML fills v from the text of a TOML file, which may have no key that v
// lacks. Its error has the form "name:LINE: cause".
func DecodeTOML(name, text string, v any) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(v)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: there is no setting %q", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", name, line, describeTOML(bad, text))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// describeTOML rewords the two errors in which the library speaks of Go types
// and of single bytes.
func describeTOML(bad *toml.DecodeError, text string) string {
	message := strings.TrimPrefix(bad.Error(), "toml: ")
	line, column := bad.Position()
	found := strings.Split(text, "\n")[line-1]
	found = found[min(column-1, len(found)):]
	if r, size := utf8.DecodeRuneInString(found); size > 1 {
		return fmt.Sprintf("%q (%[1]U) can stand only between straight quotes; a word processor may have put it there", r)
	}
	if m := regexp.MustCompile(`^cannot decode TOML .* type (\S+)$`).FindStringSubmatch(message); m != nil {
		return "this value should be " + describeType(m[1])
	}
	return message
}

func describeType(name string) string {
	switch name {
	case "int":
		return "a whole number, without quotes"
	case "bool":
		return "true or false, without quotes"
	case "[]string":
		return `a list such as ["a", "b"]`
	case "string":
		return "text in quotes"
	}
	return "of another kind"
}
