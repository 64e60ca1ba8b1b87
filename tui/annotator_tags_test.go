package tui

import "rehang/conllu"

// fixTags corrects one column of the word under the cursor.
func (a *annotator) fixTags() {
	switch want := a.gold.Word(a.cursor); {
	case a.differs(a.cursor, conllu.UPOS):
		a.choose(onTags, "p", want.UPOS)
	case a.differs(a.cursor, conllu.Feats):
		a.typeFeatures(want.Feats)
	case a.differs(a.cursor, conllu.Lemma):
		a.press(onLemmas, "e")
		a.answer(onLemmas, want.Lemma)
	default:
		a.press(onTags, "x")
		a.answer(onTags, want.XPOS)
	}
}

func (a *annotator) takeSplit(token) bool { return false }
