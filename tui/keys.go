package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"rehang/conllu"
	"rehang/editor"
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
func editorKeys() keymap[action] {
	type run = func(*Editor) error
	do := func(f func(*editor.Session) error) run { return func(e *Editor) error { return f(e.session) } }
	edit := func(f func(*editor.Buffer) error) run { return func(e *Editor) error { return f(e.session.Buffer) } }
	ask := func(f func(*questions) error) run { return func(e *Editor) error { return f(&e.asking) } }
	show := func(f func(*panel) (*pager, error)) run {
		return func(e *Editor) (err error) {
			e.page, err = f(&panel{e.session, e.window, e.keys, true})
			return err
		}
	}
	move := func(n int) run { return edit(func(b *editor.Buffer) error { b.Move(n); return nil }) }
	nextMark := func(by int) run { return do(func(s *editor.Session) error { return goToMark(s, by) }) }
	column := func(c conllu.Column) run { return ask(func(q *questions) error { return q.askColumn(c) }) }
	const far = conllu.MaxSentenceLines
	return keymap[action]{
		{"Moving", []*command[action]{
			bind("down", "down j", "", "Next word", action{0, move(1)}),
			bind("up", "up k", "", "Previous word", action{0, move(-1)}),
			bind("next-doubt", "tab", "doubt", "Next doubtful or invalid word; in adjudication, the next difference", action{hinted, nextMark(1)}),
			bind("previous-doubt", "shift+tab", "", "Previous such word", action{hinted, nextMark(-1)}),
			bind("jump", "g", "go to", "Go to any word, by its hint letter or number", action{0, ask((*questions).askJump)}),
			bind("to-head", "^", "", "Go to the word's head", action{word, edit(toHead)}),
			bind("page-down", "pgdown", "", "Ten words on", action{0, move(10)}),
			bind("page-up", "pgup", "", "Ten words back", action{0, move(-10)}),
			bind("first", "home", "", "First word", action{0, move(-far)}),
			bind("last", "end", "", "Last word", action{0, move(far)}),
			bind("next", "right", "", "Next sentence; any edits stay as a draft", action{0, do(func(s *editor.Session) error { return s.Turn(1) })}),
			bind("previous", "left", "", "Previous sentence", action{0, do(func(s *editor.Session) error { return s.Turn(-1) })}),
			bind("list", "o", "sentences", "Open a sentence from the list: filter by words or state, or type its id", action{index | typed, ask((*questions).askSentence)}),
		}},
		{"Correcting the tree", []*command[action]{
			bind(pickCommand, "1 2 3 4 5 6 7 8 9", "pick", "Take that alternative: head and label in one key", action{word | hinted, nil}),
			bind("head", "h", "head", "Choose a head: a hint letter, or its number and Enter, or arrows and Enter", action{word, ask((*questions).askHead)}),
			bind("label", "l", "label", "Choose a label: type part of it and Enter, or a digit", action{word | typed, ask((*questions).askLabel)}),
			bind("root", "0", "", "Make the word the root", action{word, edit(func(b *editor.Buffer) error { return b.Attach(0) })}),
			bind("keep", "space", "keep", "Keep the word as it is, and go to the next doubt or difference", action{word | hinted, do(keep)}),
			bind("suggestions", "a", "take all", "Take every suggestion (*), and fill in the heads, tags and lemmas that are missing", action{hinted, edit((*editor.Buffer).TakeSuggestions)}),
			bind("finish", "enter", "accept", "Finish the sentence, or record the decision, and open the next", action{0, do((*editor.Session).Finish)}),
			bind("undo", "u", "undo", "Undo; straight after finishing, reopen that sentence", action{0, do((*editor.Session).Undo)}),
			bind("redo", "ctrl+r", "", "Redo", action{0, do((*editor.Session).Redo)}),
			bind("history", "H", "history", "Who changed what; restore any revision", action{typed, ask((*questions).askRevision)}),
		}},
		{"Lemmas, tags and features", []*command[action]{
			bind(analysisCommand, "R T Y U I O", "analysis", "Take that analysis: lemma, UPOS and features in one key, or a split that the gold knows", action{word | hinted, nil}),
			bind("upos", "p", "tag", "Part of speech (UPOS), which brings its likeliest features if those are annotated", action{hinted | typed, ask((*questions).askTag)}),
			bind("lemma", "e", "lemma", "Lemma: edit the likeliest, or take another by its digit", action{index | typed, ask((*questions).askLemma)}),
			bind("feature", "z", "features", "The table of features: a letter sets or removes each value", action{word | index, ask((*questions).askFeatures)}),
			bind("feats", "F", "", "Features as text; Tab completes", action{index | typed, column(conllu.Feats)}),
		}},
		{"Other columns", []*command[action]{
			bind("form", "w", "", "Word form", action{typed, column(conllu.Form)}),
			bind("xpos", "x", "", "XPOS", action{index | typed, column(conllu.XPOS)}),
			bind("misc", "m", "", "MISC", action{index | typed, column(conllu.Misc)}),
			bind("extra", "X", "", "The extra columns of CoNLL-U Plus", action{typed, ask((*questions).askExtra)}),
			bind("comments", "#", "", "The sentence's comments", action{typed, ask((*questions).askComment)}),
			bind("enhanced", "E", "", "Add or remove an enhanced arc", action{typed, ask((*questions).askEnhanced)}),
		}},
		{"Words and sentences", []*command[action]{
			bind("goeswith", "G", "", "Mark the word as the rest of the one before (goeswith)", action{word, edit(goeswith)}),
			bind("split-word", "s", "", "Split the word", action{word | typed, ask((*questions).askSplit)}),
			bind("join-words", "J", "", "Join the word with the next", action{word, edit(joinWords)}),
			bind("insert", "i", "", "Insert a word after this one or before it, or an empty node", action{typed, ask((*questions).askInsert)}),
			bind("delete", "D", "", "Delete the word or empty node", action{0, edit(deleteNode)}),
			bind("token", "t", "", "Make a multiword token from here; in one, change its form or unmake it", action{word | typed, ask((*questions).askToken)}),
			bind("space-after", "_", "", "Toggle the space after the word", action{word, edit(toggleSpace)}),
			bind("split-sentence", "S", "", "Begin a new sentence at the word", action{word, do((*editor.Session).SplitSentence)}),
			bind("join-sentences", "M", "", "Merge the sentence with the next", action{0, do((*editor.Session).JoinSentence)}),
		}},
		{"Searching", []*command[action]{
			bind("search", "/", "search", "Search as you type: words, deprel=obj head.lemma=eat, or a Grew request", action{index | typed, ask((*questions).askSearch)}),
			bind("precedents", "P", "precedents", "The gold sentences that have this word", action{index | typed, ask((*questions).askPrecedent)}),
			bind("next-hit", "n", "next match", "Next match", action{0, do(func(s *editor.Session) error { return s.Step(1) })}),
			bind("previous-hit", "N", "", "Previous match", action{0, do(func(s *editor.Session) error { return s.Step(-1) })}),
			bind("fix", "y", "fix", "Make the fix that is proposed for this match", action{0, do((*editor.Session).Fix)}),
			bind("dismiss", "d", "dismiss", "Dismiss the match: it is right as it is", action{0, do((*editor.Session).Dismiss)}),
			bind("cancel", "esc", "back", "Cancel; after a search, go back to where you were", action{0, do(func(s *editor.Session) error { s.EndWalk(); return nil })}),
		}},
		{"Hard cases and adjudication", []*command[action]{
			bind("flag", "f", "flag", "Flag the word or the sentence with a note, or add to its thread", action{typed, ask((*questions).askFlag)}),
			bind("resolve", "r", "", "Withdraw your flag. An adjudicator resolves the thread, and can keep the ruling as a guideline", action{typed, ask((*questions).askResolve)}),
			bind("reason", "W", "", "Say why you decide as you do", action{typed, ask((*questions).askReason)}),
			bind("confusions", "c", "", "Work through one kind of difference at a time", action{typed, ask((*questions).askConfusion)}),
			bind("names", "A", "", "Hide or show the annotators' names", action{0, edit(func(b *editor.Buffer) error { b.ToggleNames(); return nil })}),
		}},
		{"The screen", []*command[action]{
			bind("view", "v", "view", "Arcs over the sentence, or one word a row", action{0, func(e *Editor) error { return toggle(&e.tree.arcs) }}),
			bind("context", "C", "", "Show or hide the neighbouring sentences", action{0, func(e *Editor) error { return toggle(&e.flipContext) }}),
			bind("show", "V", "", "Show or hide an attribute of MISC, such as Gloss, beside the words", action{typed, ask((*questions).askShown)}),
			bind("play", ".", "play", "Play the sentence's recording", action{0, ask(func(q *questions) error { return q.play(false) })}),
			bind("play-word", ",", "", "Play the word", action{word, ask(func(q *questions) error { return q.play(true) })}),
			bind("about", "K", "", "All about the word: columns, faults, thread, rulings, guidelines, and the sentence's comments", action{0, show((*panel).wordPage)}),
			bind("guidelines", "L", "", "The guidelines of every label", action{anywhere, show((*panel).guidelinesPage)}),
			bind("penn", "B", "", "The Penn tree, and the converter's rule behind each arc", action{0, show((*panel).pennPage)}),
			bind("reorder", "|", "", "Reverse right-to-left text, if your terminal does not", action{0, func(e *Editor) error { return toggle(&e.window.face.Reorder) }}),
			bind("help", "?", "help", "Help", action{anywhere, (*Editor).showHelp}),
		}},
		{"Quitting and saving", []*command[action]{
			bind("quit", "q", "quit", "Quit; every edit is already saved", action{anywhere, (*Editor).quit}),
			bind("interrupt", "ctrl+c", "", "Quit from anywhere", action{urgent, func(e *Editor) error { e.leaving = true; return nil }}),
			bind("reapply", "ctrl+o", "", "After a conflict: merge your edits with the other change. Also puts back edits that could not be saved last time", action{urgent, func(e *Editor) error { return e.unblock(e.session.Reapply, e.session.PutBack) }}),
			bind("yield", "ctrl+t", "", "After a conflict: take their version. If a save keeps failing: put the edits aside for next time, and go on", action{urgent, func(e *Editor) error { return e.unblock(e.session.Yield, e.session.Decline) }}),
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
		return e.keys.hints("quit", "help")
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
		{"keep", b.Dispute() != nil},
		{"play", recorded && e.session.Player != nil},
		{"quit", b.Finished()},
	} {
		if when.now {
			hints = append(hints, e.keys.named(when.name).Binding)
		}
	}
	role := roles[e.session.Role]
	hints = append(hints, e.keys.hints(pickCommand, "head", "label")...)
	if b.Hints.HasMorphology() {
		hints = append(hints, e.keys.hints("upos", "lemma", "feature")...)
	}
	hints = append(hints, e.keys.hint(role.tab, "next-doubt"), e.keys.hint(role.enter, "finish"))
	hints = append(hints, e.keys.hints("undo", "flag", "jump")...)
	if !b.Hints.HasMorphology() {
		hints = append(hints, e.keys.hints("upos")...)
	}
	hints = append(hints, e.keys.hints("precedents", "search", "list", "view", "history")...)
	if !b.Finished() {
		hints = append(hints, e.keys.hints("quit")...)
	}
	return append(hints, e.keys.hints("help")...)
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
		k.hint("move between words", "up", "down"),
		k.hint("go to the next sign", "next-doubt"),
		k.hint("take an alternative", pickCommand),
		k.hint("choose a head", "head"),
		k.hint("choose a label", "label"),
		k.hint("choose a part of speech", "upos"),
		k.hint("edit the lemma, features", "lemma", "feature"),
		k.hint("finish the sentence", "finish"),
		k.hint("undo", "undo"),
		k.hint("flag a hard case", "flag"),
		k.hint("quit; edits are saved", "quit"),
	}
	signs := []sign{{bold.Render("▸"), "the word at hand"}, {good.Bold(true).Render("━"), "the arc to its head"}}
	for kind := editor.Unsure; kind <= editor.Differs; kind++ {
		signs = append(signs, sign{e.window.theme.markStyle(kind).Render(marks[kind].sign), marks[kind].means})
	}
	signs = append(signs, sign{noted.Render("⚑"), "flagged"}, sign{good.Render("•"), "the reading that it has now"},
		sign{noted.Render("✎"), "a draft, which does not count"}, sign{good.Render("✓"), "finished"})
	e.page = e.page.withHelp(newHelp(first, signs, k.lists(), questionKeys()...))
	return nil
}

// questionKeys returns the keys that questions have, which cannot be rebound.
func questionKeys() []keyList {
	return slices.Concat(pickerKeys.lists(), inputKeys.lists(), pointerKeys.lists(), featureKeys.lists())
}
