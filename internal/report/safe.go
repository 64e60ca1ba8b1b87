package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns s with everything that a terminal would obey made visible: ESC
// becomes ␛, a newline ␊, and a direction override <U+202E>. Joiners and
// direction marks stay, since some scripts cannot be written without them.
func Safe(s string) string {
	if !strings.ContainsFunc(s, isCommand) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r < ' ':
			b.WriteRune('␀' + r)
		case isCommand(r):
			fmt.Fprintf(&b, "<%U>", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// SafeLines is [Safe] for text of several lines. It keeps line feeds and tabs.
func SafeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for k, cell := range cells {
			cells[k] = Safe(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// isCommand reports whether r is a control character, a line or paragraph
// separator, or opens or closes a run of reordered text.
func isCommand(r rune) bool {
	return unicode.IsControl(r) || '\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// JSON writes v, indented, with the characters that Safe would show escaped.
func JSON(w io.Writer, v any) error {
	var raw bytes.Buffer
	enc := json.NewEncoder(&raw)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	out := make([]byte, 0, raw.Len())
	for _, r := range raw.String() {
		if r > ' ' && isCommand(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	_, err := w.Write(out)
	return err
}

// A Number is a figure that may be undefined, such as a mean of nothing.
// NaN and the infinities are null in JSON, and a dash in a table.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !defined(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func defined(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
