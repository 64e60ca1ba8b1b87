package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/advice"
)

// This file has the annotator's work on lemmas, tags and features.

// offers returns the analyses that are on the screen, by their keys.
func (a *annotator) offers(yield func(key string, offer editor.Analysis) bool) {
	for i, offer := range a.d.Buffer.Analyses() {
		key := a.d.Editor.keys.Named(analysisCommand).Keys()[i]
		if slices.ContainsFunc(a.panel, func(l string) bool { return strings.HasPrefix(l, key+" ") }) && !yield(key, offer) {
			return
		}
	}
}

func (a *annotator) takeSplit(want token) bool {
	for key, offer := range a.offers {
		if split := offer.Split; split != nil && a.d.Buffer.Node().Form == want.text && split.Multiword && split.String() == strings.Join(want.forms, " + ") ||
			split != nil && !split.Multiword && len(want.forms) == 1 && split.Words[0].Form == want.text {
			a.press(onTokens, key)
			return true
		}
	}
	return false
}

// toggles returns the items whose letters make one FEATS of another.
func toggles(have, want string) (list []string) {
	for _, item := range advice.Items(want) {
		if !slices.Contains(advice.Items(have), item) {
			list = append(list, item)
		}
	}
	for name, value := range conllu.Pairs(have) {
		if _, kept := conllu.Lookup(want, name); !kept {
			list = append(list, name+"="+value)
		}
	}
	return list
}

// effort guesses at the keys that a tagging would still need.
func (a *annotator) effort(lemma, upos, feats string) (keys float64) {
	want := a.gold.Word(a.cursor)
	if lemma != want.Lemma && slices.Contains(a.columns, conllu.Lemma) {
		keys += 2 + min(float64(len(retype(lemma, want.Lemma))), 4)/8
	}
	switch n := len(toggles(feats, want.Feats)); {
	case upos != want.UPOS:
		keys += 2 + min(float64(len(advice.Items(want.Feats))), 2)
	case n > 0 && slices.Contains(a.columns, conllu.Feats):
		keys += 1 + min(float64(n), 1.5+float64(n)/4)
	}
	return keys
}

// fixTags takes an analysis that saves keys, or else corrects one column of the word under the cursor.
func (a *annotator) fixTags() {
	have, want := a.d.Buffer.Node(), a.gold.Word(a.cursor)
	best, least := "", a.effort(have.Lemma, have.UPOS, have.Feats)-1
	for key, offer := range a.offers {
		if keys := a.effort(offer.Lemma, offer.UPOS, offer.Feats); offer.Split == nil && keys < least {
			best, least = key, keys
		}
	}
	switch {
	case best != "":
		a.press(onAnalyses, best)
	case a.differs(a.cursor, conllu.UPOS):
		a.choose(onTags, "p", want.UPOS)
	case a.differs(a.cursor, conllu.Lemma):
		a.fixLemma(want.Lemma)
	case a.differs(a.cursor, conllu.XPOS):
		a.press(onTags, "x")
		a.answer(onTags, want.XPOS)
	default:
		a.fixFeatures(want.Feats)
	}
}

func (a *annotator) fixLemma(want string) {
	a.press(onLemmas, "e")
	pick := func() bool {
		at := slices.Index(a.completions(), want)
		if at < 0 || at > 8 || !a.d.asking.mode.(*picker).digits {
			return false
		}
		a.press(onLemmas, strconv.Itoa(at+1))
		a.hinted = true
		return true
	}
	if pick() {
		return
	}
	// It knows that the gold marks compounds, and that the mark can be typed last.
	if at := strings.LastIndex(want, "#"); at > 0 && len(a.d.Searcher.Index.Compounds("sample#")) > 0 {
		whole := want[:at] + want[at+1:]
		if keys := a.keysFor(whole); len(keys)+len(toEnd(keys))+1 < len(a.keysFor(want)) {
			a.press(onLemmas, strings.Join(slices.Concat(keys, toEnd(keys)), "")+"#")
			if pick() {
				return
			}
		}
	}
	if strings.ContainsFunc(want, unicode.IsDigit) && a.d.asking.mode.(*picker).digits {
		a.press(onLemmas, "<end>")
	}
	a.answer(onLemmas, want)
}

// fixFeatures leaves the table open, for the next move to close.
func (a *annotator) fixFeatures(want string) {
	a.press(onFeatures, "z")
	for {
		table, left := a.d.asking.mode.(*featureTable), toggles(a.d.Buffer.Node().Feats, want)
		if len(left) == 0 {
			return
		}
		cost := func(items []string) (keys int) {
			for _, item := range items {
				keys += cmp.Or(len(table.letters[item]), 5)
			}
			return keys
		}
		best, least := "", cost(left)-1
		for i, feats := range table.bundles() {
			if keys := cost(toggles(feats, want)); keys < least {
				best, least = strconv.Itoa(i+1), keys
			}
		}
		switch letter := table.letters[left[0]]; {
		case best != "":
			a.press(onFeatures, best)
		case letter != "":
			a.press(onFeatures, letter)
		default:
			a.choose(onFeatures, "=", left[0])
		}
	}
}
