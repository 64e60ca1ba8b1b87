package attached

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const translit = "Translit"

// boundaries part morphemes, and clitics from their hosts.
const boundaries = "-="

// spelling follows another way to write a word.
func spelling(r recut) {
	if len(r.old) > 1 {
		r.set(r.stem, r.runTogether())
		return
	}
	value, parts := r.value(), make([]string, len(r.now))
	for i, part := range r.now {
		parts[i] = part.Form
	}
	if value == r.old[0].Form {
		r.deal(parts)
		return
	}
	if len(parts) == 2 { // one part, such as a comma, may be written alike
		if rest, ok := strings.CutPrefix(value, parts[0]); ok && r.deal([]string{parts[0], rest}) {
			return
		}
		if rest, ok := strings.CutSuffix(value, parts[1]); ok && r.deal([]string{rest, parts[1]}) {
			return
		}
	}
	stretches, letters := r.stretches(), []rune(value)
	if r.name == translit && len(stretches) > 1 && len(letters) == utf8.RuneCountInString(r.old[0].Form) {
		for i, stretch := range stretches {
			parts[i] = string(letters[stretch[0]:stretch[1]])
		}
		if r.deal(parts) {
			r.say("%s=%.40s was cut letter for letter", r.name, value)
			return
		}
	}
	r.keepWhole()
}

// deal gives each new row its value, unless one would have none.
func (r recut) deal(values []string) bool {
	for _, value := range values {
		if strings.TrimSpace(value) == "" {
			return false
		}
	}
	for i, value := range values {
		r.set(i, strings.TrimSpace(value))
	}
	return true
}

func (r recut) keepWhole() {
	r.set(r.stem, r.value())
	r.say("%.40q still has %s=%.40s, which was for %.40q", r.now[r.stem].Form, r.name, r.value(), r.old[0].Form)
}

// runTogether joins the old rows' spellings. Where one has none, its form stands in.
func (r recut) runTogether() string {
	var whole strings.Builder
	spaced := strings.ContainsFunc(r.now[0].Form, unicode.IsSpace)
	for _, row := range r.old {
		switch value := row.Values[r.name]; value {
		case "_": // the rest of a word that was corrected as a whole
			continue
		case "":
			if (r.name == translit || r.name == "pronunciation") && strings.ContainsFunc(row.Form, unicode.IsLetter) {
				r.say("%.40q had no %s, so its form stands in", row.Form, r.name)
			}
			whole.WriteString(row.Form)
		default:
			whole.WriteString(value)
		}
		if spaced && row.Space {
			whole.WriteByte(' ')
		}
	}
	return strings.TrimSpace(whole.String())
}

// morphemes follows a word's division into morphemes, or its gloss.
func morphemes(r recut) {
	switch {
	case len(r.old) > 1:
		var values []string
		for _, row := range r.old {
			switch value := row.Values[r.name]; {
			case value != "":
				values = append(values, value)
			case r.name == "MSeg":
				values = append(values, row.Form)
			case r.name == "MGloss": // there is one for each morpheme
				values = append(values, "?")
				r.say("%.40q had no MGloss", row.Form)
			}
		}
		r.set(r.stem, strings.Join(values, "-"))
	case len(r.now) == 1 && r.name != "MSeg":
		r.set(0, r.value())
	case len(r.now) != 2 || !r.deal(r.cutMorphemes()):
		r.keepWhole()
	}
}

// cutMorphemes returns the value for each of two parts, or blanks.
func (r recut) cutMorphemes() []string {
	value, segmented := r.value(), r.old[0].Values["MSeg"]
	left, right := cutLike(segmented, r.now[0].Form, r.now[1].Form)
	if r.name == "MSeg" {
		return []string{left, right}
	}
	var cuts []int
	for i, c := range value {
		if strings.ContainsRune(boundaries, c) {
			cuts = append(cuts, i)
		}
	}
	count := func(text string) int { return strings.Count(text, "-") + strings.Count(text, "=") }
	if left != "" && len(cuts) == count(segmented) && len(cuts) == count(left)+1+count(right) {
		return []string{value[:cuts[count(left)]], value[cuts[count(left)]+1:]}
	}
	if len(cuts) == 1 && segmented == "" { // as "child-DEF": an affix's gloss is in capitals
		parts := []string{value[:cuts[0]], value[cuts[0]+1:]}
		if affix := parts[1-r.stem]; affix == strings.ToUpper(affix) && affix != strings.ToLower(affix) {
			return parts
		}
	}
	return []string{"", ""}
}

// cutLike cuts a word with its morphemes marked into those of two parts, or returns blanks.
func cutLike(segmented, first, second string) (left, right string) {
	bare := strings.NewReplacer("-", "", "=", "", " ", "")
	for at := range segmented {
		if len(segmented) < 1000 && strings.EqualFold(bare.Replace(segmented[:at]), bare.Replace(first)) &&
			strings.EqualFold(bare.Replace(segmented[at:]), bare.Replace(second)) {
			return strings.Trim(segmented[:at], boundaries), strings.Trim(segmented[at:], boundaries)
		}
	}
	return "", ""
}
