package release

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/match"
)

const (
	blockTitle = "Machine-readable metadata"
	absent     = "not available"
)

var (
	genres = strings.Fields(`academic bible blog email fiction government grammar-examples learner-essays legal
		medical news nonfiction poetry reviews social spoken web wiki`)
	manual  = []string{"manual native", "converted from manual", "converted with corrections"}
	origins = append(slices.Clip(manual), "automatic", "automatic with corrections", absent)
)

// A field is a line of the README's block of metadata.
type field struct {
	key    string
	valid  func(value string) bool
	takes  string        // in words
	column conllu.Column // that it describes, or ID for none
}

func oneOf(key string, column conllu.Column, values ...string) field {
	return field{key, func(value string) bool { return slices.Contains(values, value) }, "one of: " + strings.Join(values, "; "), column}
}

func matching(key, pattern, takes string) field {
	return field{key, func(value string) bool { return regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(value) }, takes, conllu.ID}
}

const licenses = `PD|CC0 1\.0|CC BY(-NC)?(-SA)? (2\.5|3\.0|4\.0)|LGPL-LR|C-UDA 1\.0`

var fields = []field{
	matching("Data available since", `UD v[12]\.[0-9]+`, "the first release that has this treebank, such as UD v2.18"),
	matching("License", licenses, "one that UD knows, such as CC BY-SA 4.0"),
	oneOf("Includes text", conllu.ID, "yes", "no"),
	matching("Parallel", `[a-z]+( [a-z]+)*`, "no, or the corpora that parallel_id names"),
	matching("Genre", `(`+strings.Join(genres, "|")+`)( +(`+strings.Join(genres, "|")+`))*`, "some of: "+strings.Join(genres, " ")),
	oneOf("Lemmas", conllu.Lemma, origins...),
	oneOf("UPOS", conllu.UPOS, manual...),
	oneOf("XPOS", conllu.XPOS, origins...),
	oneOf("Features", conllu.Feats, origins...),
	oneOf("Relations", conllu.Deprel, manual...),
	matching("Contributors", `[^,;]+(,[^,;]+)?(;[^,;]+(,[^,;]+)?)*`, "names as Last, First, with semicolons between them"),
	oneOf("Contributing", conllu.ID, "here", "here source", "elsewhere", "to be adopted"),
	matching("Contact", `[^@\s]+@[^@\s]+([,;\s]+[^@\s]+@[^@\s]+)*`, "e-mail addresses"),
}

// sections are those that a README needs, each with what it is for.
var sections = [...][2]string{
	{"Summary", "One or two sentences, 40 to 500 characters in all, on what this treebank is."},
	{"Introduction", "Where the texts come from, and how they were annotated."},
	{"Acknowledgments", "Who made it, who paid for it, and what to cite."},
	{"Changelog", "What has changed in each release, the latest first."},
}

// facts are what the data itself says of the block's values.
type facts struct {
	filled            map[conllu.Column]bool
	masked            bool
	parallels, genres []string
}

func factsOf(gold []*conllu.Sentence) facts {
	f, parallels, masked := facts{filled: map[conllu.Column]bool{}}, map[string]bool{}, 0
	for _, s := range gold {
		for _, column := range [...]conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Deprel} {
			f.filled[column] = f.filled[column] || slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Get(column) != "" })
		}
		if id, ok := s.Meta("parallel_id"); ok {
			name, _, _ := strings.Cut(id, "/")
			parallels[name] = true
		}
		if match.Masked(s) {
			masked++
		}
	}
	f.masked, f.parallels = 2*masked > len(gold), slices.Sorted(maps.Keys(parallels))
	found, _ := metadata.Supplement{}.Optional(gold, metadata.Genre) // only a sheet makes it fail
	f.genres = slices.DeleteFunc(slices.Clone(genres), func(genre string) bool { return !slices.Contains(found, genre) })
	return f
}

// block returns a block of metadata with what can be known. What only the authors know is left blank.
func (f facts) block(annotated []conllu.Column, converted bool) string {
	values := map[string]string{"Includes text": "yes", "Parallel": "no", "Genre": strings.Join(f.genres, " "), "Contributing": "elsewhere"}
	if f.masked {
		values["Includes text"] = "no"
	}
	if f.parallels != nil {
		values["Parallel"] = strings.Join(f.parallels, " ")
	}
	text := "<pre>\n=== " + blockTitle + " (DO NOT REMOVE!) " + strings.Repeat("=", 32) + "\n"
	for _, field := range fields {
		switch {
		case field.column == conllu.ID:
		case !f.filled[field.column]:
			values[field.key] = absent
		case slices.Contains(annotated, field.column) && converted:
			values[field.key] = manual[1]
		case slices.Contains(annotated, field.column):
			values[field.key] = manual[0]
		}
		text += strings.TrimSpace(field.key+": "+values[field.key]) + "\n"
	}
	return text + strings.Repeat("=", 79) + "\n</pre>\n"
}

func emptyReadme() string {
	var text strings.Builder
	for _, section := range sections {
		fmt.Fprintf(&text, "# %s\n\n<!-- %s -->\n\n", section[0], section[1])
	}
	return text.String()
}

// A readme is the text of a README, taken apart.
type readme struct {
	sections map[string]string // the top-level ones, less comments
	values   map[string]string // nil if it has no block
}

var htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

func parseReadme(text string) readme {
	r, section := readme{sections: map[string]string{}}, ""
	for line := range strings.Lines(htmlComment.ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "")) {
		line = strings.TrimSpace(line)
		key, value, isField := strings.Cut(line, ":")
		switch title, isTitle := strings.CutPrefix(line, "#"); {
		case strings.Contains(line, blockTitle):
			r.values = map[string]string{}
		case r.values != nil && isField && r.values[key] == "":
			r.values[key] = strings.TrimSpace(value)
		case isTitle && !strings.HasPrefix(title, "#"):
			section = strings.Replace(strings.TrimSpace(title), "Acknowledgements", "Acknowledgments", 1)
		case r.values == nil && line != "<pre>":
			r.sections[section] = strings.TrimSpace(r.sections[section] + " " + line)
		}
	}
	return r
}

// faults returns what UD would object to in the README of some data, and what only looks wrong.
func (r readme) faults(f facts) (faults, doubts []string) {
	var unwritten, unset []string
	for _, section := range sections {
		if r.sections[section[0]] == "" {
			unwritten = append(unwritten, section[0])
		}
	}
	if unwritten != nil {
		faults = append(faults, "write these sections, each under a # heading: "+strings.Join(unwritten, ", "))
	}
	if n := utf8.RuneCountInString(r.sections["Summary"]); n > 0 && (n < 40 || n > 500) {
		faults = append(faults, fmt.Sprintf("the Summary has %d characters, and UD asks for 40 to 500", n))
	}
	for _, field := range fields {
		switch value := r.values[field.key]; {
		case value == "":
			unset = append(unset, fmt.Sprintf("fill in %q, which takes %s", field.key+":", field.takes))
		case !field.valid(value):
			faults = append(faults, fmt.Sprintf("%s is %.60q, but takes %s", field.key, value, field.takes))
		case field.column != conllu.ID && value == absent && f.filled[field.column]:
			doubts = append(doubts, fmt.Sprintf("%s is %q, but the data has that column", field.key, value))
		case field.column != conllu.ID && value != absent && !f.filled[field.column]:
			doubts = append(doubts, fmt.Sprintf("%s is %q, but that column is empty throughout", field.key, value))
		case field.key == "Includes text" && f.masked && value == "yes":
			faults = append(faults, `Includes text is "yes", but the words are masked`)
		case field.key == "Parallel" && f.parallels != nil && !slices.Equal(slices.Sorted(strings.FieldsSeq(value)), f.parallels):
			faults = append(faults, fmt.Sprintf("Parallel is %q, but the parallel_id comments name %.60s", value, strings.Join(f.parallels, " ")))
		case field.key == "Parallel" && f.parallels == nil && value != "no":
			faults = append(faults, fmt.Sprintf("Parallel is %q, but no sentence has a parallel_id", value))
		}
	}
	return append(faults, unset...), doubts
}

// licenseText returns a LICENSE.txt for one of the Creative Commons licences, or "".
func licenseText(name string) string {
	m := regexp.MustCompile(`^CC (BY(?:-NC)?(?:-SA)?) (2\.5|3\.0|4\.0)$`).FindStringSubmatch(name)
	var place string
	switch {
	case m != nil:
		place = "licenses/" + strings.ToLower(m[1]) + "/" + m[2]
	case name == "CC0 1.0":
		place = "publicdomain/zero/1.0"
	default:
		return ""
	}
	return fmt.Sprintf("This treebank is made available under %s, whose terms are at\nhttps://creativecommons.org/%s/legalcode\n", name, place)
}
