package pieces

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Step is a normaliser or pre-tokeniser, as tokenizer.json gives it.
type Step struct {
	Type          string
	Normalizers   []Step
	Pretokenizers []Step

	Clean        bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // nil follows Lowercase
	Lowercase    bool

	Charsmap    []byte `json:"precompiled_charsmap"`
	Pattern     struct{ String, Regex string }
	Content     string
	Replacement string
	Left        bool `json:"strip_left"`
	Right       bool `json:"strip_right"`
}

// A step turns a part of a word into new parts, of which empty ones are dropped.
type step func(part string, spaced bool) []string

func rewriting(f func(string) string) step {
	return func(part string, _ bool) []string { return []string{f(part)} }
}

func splitting(f func(string) []string) step {
	return func(part string, _ bool) []string { return f(part) }
}

var plainSteps = map[string]step{
	"NFC":              rewriting(norm.NFC.String),
	"NFD":              rewriting(norm.NFD.String),
	"NFKC":             rewriting(norm.NFKC.String),
	"NFKD":             rewriting(norm.NFKD.String),
	"Lowercase":        rewriting(lower),
	"StripAccents":     rewriting(func(s string) string { return without(s, unicode.M) }),
	"WhitespaceSplit":  splitting(strings.Fields),
	"Whitespace":       splitting(func(s string) []string { return wordOrMarks.FindAllString(s, -1) }),
	"BertPreTokenizer": splitting(func(s string) []string { return strings.Fields(isolate(s, isPunctuation)) }),
	"ByteLevel":        byteLevel,
}

func compile(specs []Step) ([]step, error) {
	var steps []step
	for _, s := range specs {
		switch s.Type {
		case "Sequence":
			inner, err := compile(slices.Concat(s.Normalizers, s.Pretokenizers))
			if err != nil {
				return nil, err
			}
			steps = append(steps, inner...)
		case "Precompiled":
			m, err := newCharsmap(s.Charsmap)
			if err != nil {
				return nil, err
			}
			steps = append(steps, rewriting(m.normalize))
		case "Replace":
			pattern, err := regexp.Compile(cmp.Or(s.Pattern.Regex, regexp.QuoteMeta(s.Pattern.String)))
			if err != nil {
				return nil, err
			}
			steps = append(steps, rewriting(func(part string) string { return pattern.ReplaceAllLiteralString(part, s.Content) }))
		case "Strip":
			steps = append(steps, rewriting(s.strip))
		case "BertNormalizer":
			steps = append(steps, rewriting(s.bertNormalize))
		case "Metaspace":
			steps = append(steps, s.metaspace)
		default:
			plain, ok := plainSteps[s.Type]
			if !ok {
				return nil, fmt.Errorf("the tokeniser has the step %q, which rehang does not know", s.Type)
			}
			steps = append(steps, plain)
		}
	}
	return steps, nil
}

// lower goes letter by letter, so a final sigma is like any other.
func lower(s string) string { return strings.ToLower(strings.ReplaceAll(s, "İ", "i\u0307")) }

func without(s string, marks *unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(marks, r) {
			return -1
		}
		return r
	}, s)
}

// isolate puts spaces around some characters.
func isolate(s string, alone func(rune) bool) string {
	var b strings.Builder
	for _, r := range s {
		if alone(r) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r)
}

// ideographs are the characters that BERT takes for words.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

func (s Step) bertNormalize(part string) string {
	if s.Clean {
		part = strings.Map(func(r rune) rune {
			switch {
			case r == '\t' || r == '\n' || r == '\r':
				return ' '
			case r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
				return -1
			}
			return r
		}, part)
	}
	if s.Chinese {
		part = isolate(part, func(r rune) bool { return unicode.Is(ideographs, r) })
	}
	if *cmp.Or(s.StripAccents, &s.Lowercase) {
		part = without(norm.NFD.String(part), unicode.Mn)
	}
	if s.Lowercase {
		part = lower(part)
	}
	return part
}

func (s Step) strip(part string) string {
	if s.Left {
		part = strings.TrimLeftFunc(part, unicode.IsSpace)
	}
	if s.Right {
		part = strings.TrimRightFunc(part, unicode.IsSpace)
	}
	return part
}

// metaspace writes spaces as a visible mark, with which each part then begins.
func (s Step) metaspace(part string, spaced bool) []string {
	mark := s.Replacement
	part = strings.ReplaceAll(part, " ", mark)
	if spaced && !strings.HasPrefix(part, mark) {
		part = mark + part
	}
	parts := strings.Split(part, mark)
	for i := 1; i < len(parts); i++ {
		parts[i] = mark + parts[i]
	}
	return parts
}

const spaces = `\s\v\x{85}\pZ`

var (
	wordOrMarks = regexp.MustCompile(`[\pL\pM\p{Nd}\p{Pc}]+|[^\pL\pM\p{Nd}\p{Pc}` + spaces + `]+`)
	// gpt2Part is a contraction, or a run of letters, digits or other marks with the space before it.
	gpt2Part = regexp.MustCompile(`^(?:'(?:[stmd]|re|ve|ll)| ?\pL+| ?\pN+| ?[^\pL\pN` + spaces + `]+|([` + spaces + `]+))`)
)

// byteLevel splits as GPT-2 does, and writes each byte as a printable character.
func byteLevel(part string, spaced bool) (parts []string) {
	if spaced && part[0] != ' ' {
		part = " " + part
	}
	for part != "" {
		match := gpt2Part.FindStringSubmatch(part)
		text := match[0]
		if run := []rune(match[1]); len(run) > 1 && len(text) < len(part) {
			text = string(run[:len(run)-1]) // the last space goes with what follows
		}
		printable := make([]rune, len(text))
		for i := range len(text) {
			printable[i] = byteRunes[text[i]]
		}
		parts, part = append(parts, string(printable)), part[len(text):]
	}
	return parts
}

// byteRunes keeps the bytes that print in Latin-1, and numbers the others from 256.
var byteRunes = func() (runes [256]rune) {
	next := rune(len(runes))
	for b := range runes {
		runes[b] = rune(b)
		if b == ' ' || !unicode.IsPrint(rune(b)) {
			runes[b], next = next, next+1
		}
	}
	return runes
}()
