package scheme

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/corpus/inventory"
)

// lists are what a scheme permits in its language: by UD's inventories, its own, or both.
type lists struct {
	*inventory.Inventory
	folder *inventory.Folder // nil if there is none
	level  int               // the highest that they can check
	err    error             // why UD's could not be read
}

// In returns the scheme for a language, which may be "". If udData is not "", it is
// the folder of UD's inventories. They are read when first needed; see [Scheme.Level].
func (sc *Scheme) In(language, udData string) *Scheme {
	next := *sc
	next.Language, _, _ = strings.Cut(strings.ToLower(strings.ReplaceAll(language, "_", "-")), "-") // UD has no regions
	next.UDData = udData
	next.lists = sync.OnceValue(next.readLists)
	return &next
}

// WithListsOf returns the scheme with the [inventory] of another's file, if that has one, in place of its own.
func (sc *Scheme) WithListsOf(other *Scheme) *Scheme {
	next := *sc
	next.own = other.own
	return next.In(sc.Language, sc.UDData)
}

func (sc *Scheme) readLists() *lists {
	l := &lists{Inventory: cmp.Or(sc.own, new(inventory.Inventory)), level: GrammarLevel}
	if sc.own != nil {
		l.level = MaxLevel
	}
	if sc.UDData == "" || !sc.IsUniversal() {
		return l
	}
	if sc.Language == "" {
		l.err = fmt.Errorf("%s: UD's inventories go by language, and none is set", sc.UDData)
		return l
	}
	folder, err := inventory.Open(sc.UDData)
	if err != nil {
		l.err = err
		return l
	}
	l.folder = folder
	if !folder.Has(sc.Language) {
		return l
	}
	official, err := folder.Language(sc.Language)
	if err != nil {
		l.err = err
		return l
	}
	l.Inventory, l.level = inventory.Union(official, l.Inventory), MaxLevel
	if sc.Base == SUD { // UD's labels are not its own
		l.Labels, l.Markers = cmp.Or(sc.own, new(inventory.Inventory)).Labels, nil
		return l
	}
	for _, label := range sc.added {
		l.Labels[label] = true
	}
	return l
}

// Level returns the highest level that the scheme can check: 5 if it has lists for its
// language, and else 3. The error says why UD's inventories could not be read, in which
// case all checks and choices go on without them.
func (sc *Scheme) Level() (int, error) { return sc.lists().level, sc.lists().err }

// IsInUD reports whether UD's inventories are at hand, and have the scheme's language.
func (sc *Scheme) IsInUD() bool {
	l := sc.lists()
	return l.folder != nil && l.folder.Has(sc.Language)
}

// listsFor returns the inventory by which a word is judged, and the name of its language.
func (sc *Scheme) listsFor(w *conllu.Word) (*inventory.Inventory, string) {
	l := sc.lists()
	if l.level < MaxLevel || !strings.Contains(w.Misc, "Lang=") {
		return l.Inventory, sc.Language
	}
	code := w.MiscValue("Lang")
	if code == "" || code == sc.Language {
		return l.Inventory, sc.Language
	}
	if l.folder == nil {
		return unlisted, code
	}
	if !l.folder.Has(code) && code != "ud" { // the validator's own code, whose lists are empty
		return unknownToUD, code
	}
	other, _ := l.folder.Language(code) // a damaged record of some other language is as good as none
	return cmp.Or(other, unlisted), code
}

var (
	unlisted = new(inventory.Inventory)

	// UD lets the features and lemmas of a language that it does not know pass, but no label or space of its own.
	unknownToUD = &inventory.Inventory{Labels: map[string]bool{}, Markers: map[string][]string{}, Spaces: []*regexp.Regexp{}}
)

// judge returns the verdict on one value of a word's feature, and the lists and language by which it was reached.
func (sc *Scheme) judge(w *conllu.Word, tag, name, value string) (inventory.Verdict, *inventory.Inventory, string) {
	inv, language := sc.listsFor(w)
	if name == "Foreign" && inv != unknownToUD { // it is foreign to the main language
		inv, language = sc.lists().Inventory, sc.Language
	}
	if sc.Base == SUD && isSUDFeature(name, value, sc.tags) {
		return inventory.Permitted, inv, language
	}
	return inv.Judge(tag, name, value), inv, language
}

// PermitsLabel reports whether both the scheme and its language have a label.
func (sc *Scheme) PermitsLabel(label string) bool {
	return sc.Allows(label) && sc.lists().HasLabel(label)
}

// PermittedLabels returns the labels that the scheme or its language lists and both permit, in order.
func (sc *Scheme) PermittedLabels() []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(sc.known)), maps.Keys(sc.lists().Labels))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(label string) bool { return !sc.PermitsLabel(label) })
}

// PermittedFeats returns a word's FEATS, less the features that it may not have.
func (sc *Scheme) PermittedFeats(w *conllu.Word) string {
	if w.Feats == "" || sc.lists().Features == nil {
		return w.Feats
	}
	barred := func(item string) bool {
		name, values, _ := strings.Cut(item, "=")
		for value := range strings.SplitSeq(values, ",") {
			if verdict, _, _ := sc.judge(w, w.UPOS, name, value); verdict != inventory.Permitted {
				return true
			}
		}
		return false
	}
	for item := range strings.SplitSeq(w.Feats, "|") {
		if barred(item) {
			return strings.Join(slices.DeleteFunc(strings.Split(w.Feats, "|"), barred), "|")
		}
	}
	return w.Feats
}

// ListedFeatures returns each Name=Value that a word's language lists for its tag, in order.
func (sc *Scheme) ListedFeatures(w *conllu.Word) []string {
	inv, _ := sc.listsFor(w)
	return inv.Items(w.UPOS)
}

// PermittedLemmas returns the lemmas that a word may have with its tag and label, or nil if
// any will do. A word may always have none. The caller must not change them.
func (sc *Scheme) PermittedLemmas(w *conllu.Word) []string {
	isAux, isCop := w.UPOS == "AUX", strings.HasPrefix(w.Deprel, "cop") && conllu.Universal(w.Deprel) == "cop"
	if !isAux && !isCop {
		return nil
	}
	switch inv, _ := sc.listsFor(w); {
	case !isCop || isAux && inv.Copulas == nil:
		return inv.Auxiliaries
	case !isAux || inv.Auxiliaries == nil:
		return inv.Copulas
	default:
		return slices.DeleteFunc(slices.Clone(inv.Copulas), func(lemma string) bool { return !slices.Contains(inv.Auxiliaries, lemma) })
	}
}

// FeatureNames returns the features that belong in FEATS, in alphabetical order:
// the universal ones, SUD's own, and those of the language's lists, if it has any.
func (sc *Scheme) FeatureNames() []string {
	names := slices.Collect(maps.Keys(inventory.Universal()))
	if sc.Base == SUD {
		names = slices.AppendSeq(names, maps.Keys(sudFeatures))
	}
	for name, f := range sc.lists().Features {
		if f.Permitted {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsSubtype reports whether a label is one that the scheme allows, but that an inventory has to list.
func (sc *Scheme) IsSubtype(label string) bool {
	return sc.Allows(label) && (!sc.known[label] || sc.Base == UD && sc.Broader(label) != "" && !slices.Contains(sc.added, label))
}

// setInventory takes in the lists of a scheme file.
func (sc *Scheme) setInventory(t *inventory.Table) (err error) {
	for _, label := range t.Subtypes {
		if !sc.anyLabel && (!sc.known[sc.Relation(label)] || sc.IsUniversal() && !sc.wellFormed(label)) {
			return mistakeAt(label, "subtypes: %q is not a subtype of one of the scheme's labels", label)
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(t.Features)) {
		if sc.tags != nil && !slices.Contains(sc.tags, tag) {
			return mistakeAt(tag, "features: %q is not one of the scheme's tags", tag)
		}
	}
	if sc.own, err = t.Inventory(slices.DeleteFunc(slices.Collect(maps.Keys(sc.known)), sc.IsSubtype)); err != nil {
		return err
	}
	for _, label := range t.Subtypes {
		sc.add(Label{Name: label})
	}
	return nil
}
