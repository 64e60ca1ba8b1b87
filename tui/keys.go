package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"rehang/conllu"
	"rehang/editor"
	"rehang/treebank"
	"rehang/tui/widget"
)

// An action is what one of the editor's keys does.
type action struct {
	needs need
	run   func(*Editor) error
}

// A need is a condition on an action.
type need uint8

const (
	word     need = 1 << iota // the cursor is on a word
	hinted                    // what it does depends on the hints
	index                     // it waits for the index
	typed                     // the keys after it are text, up to Enter
	anywhere                  // no sentence need be open
	urgent                    // it overtakes held keys, and any question being asked
)

// The commands whose keys differ: the nth takes the nth alternative, or analysis.
const pickCommand, analysisCommand = "pick", "analysis"

// editorKeys returns the editor's table of keys.
func editorKeys() widget.Keymap[action] {
	type run = func(*Editor) error
	do := func(f func(*editor.Session) error) run { return func(e *Editor) error { return f(e.session) } }
	edit := func(f func(*editor.Buffer) error) run { return func(e *Editor) error { return f(e.session.Buffer) } }
	ask := func(f func(*questions) error) run { return func(e *Editor) error { return f(&e.asking) } }
	show := func(f func(*panel) (*widget.Pager, error)) run {
		return func(e *Editor) (err error) {
			e.page, err = f(&panel{e.session, e.window, e.keys, true})
			return err
		}
	}
	move := func(n int) run { return edit(func(b *editor.Buffer) error { b.Move(n); return nil }) }
	nextMark := func(by int) run { return do(func(s *editor.Session) error { return goToMark(s, by) }) }
	column := func(c conllu.Column) run { return ask(func(q *questions) error { return q.askColumn(c) }) }
	const far = conllu.MaxSentenceLines
	return widget.Keymap[action]{
		{Title: "Moving", Commands: []*widget.Command[action]{
			widget.Bind("down", "down j", "", "Next word", action{0, move(1)}),
			widget.Bind("up", "up k", "", "Previous word", action{0, move(-1)}),
			widget.Bind("next-doubt", "tab", "doubt", "Next doubtful or invalid word; in adjudication, the next difference", action{hinted, nextMark(1)}),
			widget.Bind("previous-doubt", "shift+tab", "", "Previous such word", action{hinted, nextMark(-1)}),
			widget.Bind("jump", "g", "go to", "Go to any word, by its hint letter or number", action{0, ask((*questions).askJump)}),
			widget.Bind("to-head", "^", "", "Go to the word's head", action{word, edit(toHead)}),
			widget.Bind("page-down", "pgdown", "", "Ten words on", action{0, move(10)}),
			widget.Bind("page-up", "pgup", "", "Ten words back", action{0, move(-10)}),
			widget.Bind("first", "home", "", "First word", action{0, move(-far)}),
			widget.Bind("last", "end", "", "Last word", action{0, move(far)}),
			widget.Bind("next", "right", "", "Next sentence; any edits stay as a draft", action{0, do(func(s *editor.Session) error { return s.Turn(1) })}),
			widget.Bind("previous", "left", "", "Previous sentence", action{0, do(func(s *editor.Session) error { return s.Turn(-1) })}),
			widget.Bind("list", "o", "sentences", "Open a sentence from the list: filter by words or state, or type its id", action{index | typed, ask((*questions).askSentence)}),
		}},
		{Title: "Correcting the tree", Commands: []*widget.Command[action]{
			widget.Bind(pickCommand, "1 2 3 4 5 6 7 8 9", "pick", "Take that alternative: head and label in one key", action{word | hinted, nil}),
			widget.Bind("stay", ">", "", "Stay on the word after a pick, or go on to the likeliest error again", action{anywhere, do(toggleStay)}),
			widget.Bind("head", "h", "head", "Choose a head: a hint letter, or its number and Enter, or arrows and Enter", action{word, ask((*questions).askHead)}),
			widget.Bind("label", "l", "label", "Choose a label: type part of it and Enter, or a digit", action{word | typed, ask((*questions).askLabel)}),
			widget.Bind("root", "0", "", "Make the word the root", action{word, edit(func(b *editor.Buffer) error { return b.Attach(0) })}),
			widget.Bind("keep", "space", "keep", "Keep the word as it is, and go to the next doubt or difference", action{word | hinted, do(keep)}),
			widget.Bind("suggestions", "a", "take all", "Take every suggestion (*), and fill in the heads, tags and lemmas that are missing", action{hinted, edit((*editor.Buffer).TakeSuggestions)}),
			widget.Bind("finish", "enter", "accept", "Finish the sentence, or record the decision, and open the next", action{0, do((*editor.Session).Finish)}),
			widget.Bind("undo", "u", "undo", "Undo; straight after finishing, reopen that sentence", action{0, do((*editor.Session).Undo)}),
			widget.Bind("redo", "ctrl+r", "", "Redo", action{0, do((*editor.Session).Redo)}),
			widget.Bind("history", "H", "history", "Who changed what; restore any revision", action{typed, ask((*questions).askRevision)}),
		}},
		{Title: "Lemmas, tags and features", Commands: []*widget.Command[action]{
			widget.Bind(analysisCommand, "R T Y U I O", "analysis", "Take that analysis: lemma, UPOS and features in one key, or a split that the gold knows", action{word | hinted, nil}),
			widget.Bind("upos", "p", "tag", "Part of speech (UPOS), which brings its likeliest features if those are annotated", action{hinted | typed, ask((*questions).askTag)}),
			widget.Bind("lemma", "e", "lemma", "Lemma: edit the likeliest, or take another by its digit", action{index | typed, ask((*questions).askLemma)}),
			widget.Bind("feature", "z", "features", "The table of features: a letter sets or removes each value", action{word | index, ask((*questions).askFeatures)}),
			widget.Bind("feats", "F", "", "Features as text; Tab completes", action{index | typed, column(conllu.Feats)}),
		}},
		{Title: "Other columns", Commands: []*widget.Command[action]{
			widget.Bind("form", "w", "", "Word form", action{typed, column(conllu.Form)}),
			widget.Bind("xpos", "x", "", "XPOS", action{index | typed, column(conllu.XPOS)}),
			widget.Bind("misc", "m", "", "MISC", action{index | typed, column(conllu.Misc)}),
			widget.Bind("extra", "X", "", "The extra columns of CoNLL-U Plus", action{typed, ask((*questions).askExtra)}),
			widget.Bind("comments", "#", "", "The sentence's comments", action{typed, ask((*questions).askComment)}),
			widget.Bind("enhanced", "E", "", "Add or remove an enhanced arc", action{typed, ask((*questions).askEnhanced)}),
		}},
		{Title: "Words and sentences", Commands: []*widget.Command[action]{
			widget.Bind("goeswith", "G", "", "Mark the word as the rest of the one before (goeswith)", action{word, edit(goeswith)}),
			widget.Bind("split-word", "s", "", "Split the word", action{word | typed, ask((*questions).askSplit)}),
			widget.Bind("join-words", "J", "", "Join the word with the next", action{word, edit(joinWords)}),
			widget.Bind("insert", "i", "", "Insert a word after this one or before it, or an empty node", action{typed, ask((*questions).askInsert)}),
			widget.Bind("delete", "D", "", "Delete the word or empty node", action{0, edit(deleteNode)}),
			widget.Bind("token", "t", "", "Make a multiword token from here; in one, change its form or unmake it", action{word | typed, ask((*questions).askToken)}),
			widget.Bind("space-after", "_", "", "Toggle the space after the word", action{word, edit(toggleSpace)}),
			widget.Bind("split-sentence", "S", "", "Begin a new sentence at the word", action{word, do((*editor.Session).SplitSentence)}),
			widget.Bind("join-sentences", "M", "", "Merge the sentence with the next", action{0, do((*editor.Session).JoinSentence)}),
		}},
		{Title: "Searching", Commands: []*widget.Command[action]{
			widget.Bind("search", "/", "search", "Search as you type: words, deprel=obj head.lemma=eat, or a Grew request", action{index | typed, ask((*questions).askSearch)}),
			widget.Bind("precedents", "P", "precedents", "The gold sentences that have this word", action{index | typed, ask((*questions).askPrecedent)}),
			widget.Bind("next-hit", "n", "next match", "Next match", action{0, do(func(s *editor.Session) error { return s.Step(1) })}),
			widget.Bind("previous-hit", "N", "", "Previous match", action{0, do(func(s *editor.Session) error { return s.Step(-1) })}),
			widget.Bind("fix", "y", "fix", "Make the fix that is proposed for this match", action{0, do((*editor.Session).Fix)}),
			widget.Bind("dismiss", "d", "dismiss", "Dismiss the match: it is right as it is", action{0, do((*editor.Session).Dismiss)}),
			widget.Bind("cancel", "esc", "back", "Cancel; after a search, go back to where you were", action{0, do(func(s *editor.Session) error { s.EndWalk(); return nil })}),
		}},
		{Title: "Hard cases and adjudication", Commands: []*widget.Command[action]{
			widget.Bind("flag", "f", "flag", "Flag the word or the sentence with a note, or add to its thread", action{typed, ask((*questions).askFlag)}),
			widget.Bind("resolve", "r", "", "Withdraw your flag. An adjudicator resolves the thread, and can keep the ruling as a guideline", action{typed, ask((*questions).askResolve)}),
			widget.Bind("rulings", "!", "", "The rulings, each with its sentence and the gold that contradicts it. An adjudicator can change or withdraw them", action{typed, ask((*questions).askRuling)}),
			widget.Bind("send-back", "b", "send back", "Send the sentence back to an annotator, with a note", action{typed, ask((*questions).askSendBack)}),
			widget.Bind("inbox", "@", "inbox", "Your inbox: answers to your flags, work sent back to you, and new rulings", action{anywhere | index | typed, ask((*questions).askLetter)}),
			widget.Bind("reason", "W", "", "Say why you decide as you do", action{typed, ask((*questions).askReason)}),
			widget.Bind("confusions", "c", "", "Work through one kind of difference at a time", action{typed, ask((*questions).askConfusion)}),
			widget.Bind("names", "A", "", "Hide or show the annotators' names", action{0, edit(func(b *editor.Buffer) error { b.ToggleNames(); return nil })}),
		}},
		{Title: "The screen", Commands: []*widget.Command[action]{
			widget.Bind("view", "v", "view", "Arcs over the sentence, or one word a row", action{0, func(e *Editor) error { return toggle(&e.tree.arcs) }}),
			widget.Bind("context", "C", "", "Show or hide the neighbouring sentences", action{0, func(e *Editor) error { return toggle(&e.flipContext) }}),
			widget.Bind("show", "V", "", "Show or hide an attribute of MISC, such as Gloss, beside the words", action{typed, ask((*questions).askShown)}),
			widget.Bind("play", ".", "play", "Play the sentence's recording", action{0, ask(func(q *questions) error { return q.play(false) })}),
			widget.Bind("play-word", ",", "", "Play the word", action{word, ask(func(q *questions) error { return q.play(true) })}),
			widget.Bind("about", "K", "", "All about the word: columns, faults, thread, rulings, guidelines, and the sentence's comments", action{0, show((*panel).wordPage)}),
			widget.Bind("guidelines", "L", "", "The guidelines of every label", action{anywhere, show((*panel).guidelinesPage)}),
			widget.Bind("penn", "B", "", "The Penn tree, and the converter's rule behind each arc", action{0, show((*panel).pennPage)}),
			widget.Bind("reorder", "|", "", "Reverse right-to-left text, if your terminal does not", action{0, func(e *Editor) error { return toggle(&e.window.Face.Reorder) }}),
			widget.Bind("help", "?", "help", "Help", action{anywhere, (*Editor).showHelp}),
		}},
		{Title: "Quitting and saving", Commands: []*widget.Command[action]{
			widget.Bind("quit", "q", "quit", "Quit; every edit is already saved", action{anywhere, (*Editor).quit}),
			widget.Bind("interrupt", "ctrl+c", "", "Quit from anywhere", action{urgent, func(e *Editor) error { e.leaving = true; return nil }}),
			widget.Bind("reapply", "ctrl+o", "", "After a conflict: merge your edits with the other change. Also puts back edits that could not be saved last time", action{urgent, func(e *Editor) error { return e.unblock(e.session.Reapply, e.session.PutBack) }}),
			widget.Bind("yield", "ctrl+t", "", "After a conflict: take their version. If a save keeps failing: put the edits aside for next time, and go on", action{urgent, func(e *Editor) error { return e.unblock(e.session.Yield, e.session.Decline) }}),
		}},
	}
}

// hints returns the keys for the footer: those for the moment at hand, and then the commonest.
func (e *Editor) hints() []key.Binding {
	if e.asking.mode != nil {
		return e.asking.mode.hints()
	}
	b := e.session.Buffer
	if b == nil {
		return e.keys.Hints("quit", "help")
	}
	var hints []key.Binding
	_, recorded := b.Sentence().Meta("sound_url")
	walk, hit := e.session.Walk()
	for _, when := range []struct {
		name string
		now  bool
	}{
		{"fix", hit != nil && hit.Fix != nil},
		{"dismiss", hit != nil && (hit.Fix != nil || hit.Suspect)},
		{"next-hit", len(walk.Hits) > 0},
		{"cancel", walk.CanReturn()},
		{"suggestions", b.Count(editor.Suggested) > b.Count(editor.Broken) || b.Sentence().Root() == 0 && !b.Task.Scratch},
		{"inbox", e.session.Letters.Unread() > 0},
		{"send-back", b.Task.Held != treebank.NotHeld && e.session.Role == editor.Adjudicating},
		{"keep", b.Dispute() != nil},
		{"play", recorded && e.session.Player != nil},
		{"quit", b.Finished()},
	} {
		if when.now {
			hints = append(hints, e.keys.Named(when.name).Binding)
		}
	}
	role := roles[e.session.Role]
	hints = append(hints, e.keys.Hints(pickCommand, "head", "label")...)
	if b.Hints.HasMorphology() {
		hints = append(hints, e.keys.Hints("upos", "lemma", "feature")...)
	}
	hints = append(hints, e.keys.Hint(role.tab, "next-doubt"), e.keys.Hint(role.enter, "finish"))
	hints = append(hints, e.keys.Hints("undo", "flag", "jump")...)
	if !b.Hints.HasMorphology() {
		hints = append(hints, e.keys.Hints("upos")...)
	}
	hints = append(hints, e.keys.Hints("precedents", "search", "list", "view", "history")...)
	if !b.Finished() {
		hints = append(hints, e.keys.Hints("quit")...)
	}
	return append(hints, e.keys.Hints("help")...)
}

// roles have the screen's words for each role.
var roles = [...]struct{ doing, tab, enter string }{
	editor.Annotating:   {"", "doubt", "accept"},
	editor.Adjudicating: {" adjudicating", "next", "decide"},
	editor.Reviewing:    {" reviewing", "next", "go on"},
}

func (e *Editor) showHelp() error {
	k := e.keys
	first := []key.Binding{
		k.Hint("move between words", "up", "down"),
		k.Hint("go to the next sign", "next-doubt"),
		k.Hint("take an alternative", pickCommand),
		k.Hint("choose a head", "head"),
		k.Hint("choose a label", "label"),
		k.Hint("choose a part of speech", "upos"),
		k.Hint("edit the lemma, features", "lemma", "feature"),
		k.Hint("finish the sentence", "finish"),
		k.Hint("undo", "undo"),
		k.Hint("flag a hard case", "flag"),
		k.Hint("quit; edits are saved", "quit"),
	}
	signs := []widget.Sign{{Symbol: widget.Bold.Render("▸"), Means: "the word at hand"}, {Symbol: widget.Good.Bold(true).Render("━"), Means: "the arc to its head"}}
	for kind := editor.Unsure; kind <= editor.Differs; kind++ {
		signs = append(signs, widget.Sign{Symbol: markStyle(e.window.Theme, kind).Render(marks[kind].sign), Means: marks[kind].means})
	}
	signs = append(signs, widget.Sign{Symbol: widget.Noted.Render("⚑"), Means: "flagged"}, widget.Sign{Symbol: widget.Good.Render("•"), Means: "the reading that it has now"},
		widget.Sign{Symbol: widget.Noted.Render("✎"), Means: "a draft, which does not count"}, widget.Sign{Symbol: widget.Good.Render("✓"), Means: "finished"})
	e.page = e.page.WithHelp(widget.NewHelp(first, signs, k.Lists(), questionKeys()...))
	return nil
}

// questionKeys returns the keys that questions have, which cannot be rebound.
func questionKeys() []widget.KeyList {
	return slices.Concat(pickerKeys.Lists(), widget.InputKeys.Lists(), pointerKeys.Lists(), featureKeys.Lists())
}
