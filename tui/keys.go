package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
)

// A command is what a key does.
type command struct {
	name  string // for rebinding
	keys  []string
	needs need
	help  string
	run   func(*Editor) error
}

// A need is a condition on a command.
type need uint8

const (
	word     need = 1 << iota // the cursor is on a word
	advice                    // it waits for the alternatives
	index                     // it waits for the index
	anywhere                  // no sentence need be open
	urgent                    // it overtakes held keys, and any question being asked
)

type section struct {
	title    string
	commands []command
}

// pickCommand is the one command whose keys differ: the nth takes the nth alternative.
const pickCommand = "pick"

// commands returns the table of keys.
func commands() []section {
	keys := strings.Fields
	move := func(n int) func(*Editor) error { return func(e *Editor) error { e.Sheet.Move(n); return nil } }
	column := func(c conllu.Column) func(*Editor) error { return func(e *Editor) error { return e.askColumn(c) } }
	const far = conllu.MaxSentenceLines
	return []section{
		{"Moving", []command{
			{"down", keys("down j"), 0, "Next word", move(1)},
			{"up", keys("up k"), 0, "Previous word", move(-1)},
			{"next-doubt", keys("tab"), advice, "Next doubtful or invalid word; in adjudication, the next difference", func(e *Editor) error { return e.nextMark(1) }},
			{"previous-doubt", keys("shift+tab"), advice, "Previous such word", func(e *Editor) error { return e.nextMark(-1) }},
			{"jump", keys("g"), advice, "Go to any word, by its hint letter or number", (*Editor).askJump},
			{"to-head", keys("^"), word, "Go to the word's head", (*Editor).toHead},
			{"page-down", keys("pgdown"), 0, "Ten words on", move(10)},
			{"page-up", keys("pgup"), 0, "Ten words back", move(-10)},
			{"first", keys("home"), 0, "First word", move(-far)},
			{"last", keys("end"), 0, "Last word", move(far)},
			{"next", keys("right"), 0, "Next sentence; any edits stay as a draft", func(e *Editor) error { return e.Turn(1) }},
			{"previous", keys("left"), 0, "Previous sentence", func(e *Editor) error { return e.Turn(-1) }},
			{"list", keys("o"), index, "Open a sentence from the list: filter by words or state, or type its id", (*Editor).askSentence},
		}},
		{"Correcting the tree", []command{
			{pickCommand, keys("1 2 3 4 5 6 7 8 9"), word | advice, "Take that alternative: head and label in one key", nil},
			{"head", keys("h"), word | advice, "Choose a head: a hint letter, or its number and Enter, or arrows and Enter", (*Editor).askHead},
			{"label", keys("l"), word | advice, "Choose a label: type part of it and Enter, or a digit", (*Editor).askLabel},
			{"root", keys("0"), word | advice, "Make the word the root", func(e *Editor) error { return e.Attach(0) }},
			{"keep", keys("space"), word | advice, "Keep the word as it is, and go to the next doubt or difference", (*Editor).keep},
			{"suggestions", keys("a"), advice, "Take every suggestion (*), and give a head and a tag to every word that lacks one", (*Editor).TakeSuggestions},
			{"finish", keys("enter"), 0, "Finish the sentence, or record the decision, and open the next", (*Editor).Finish},
			{"undo", keys("u"), 0, "Undo; straight after finishing, reopen that sentence", (*Editor).Undo},
			{"redo", keys("ctrl+r"), 0, "Redo", (*Editor).Redo},
			{"history", keys("H"), 0, "Who changed what; restore any revision", (*Editor).askRevision},
		}},
		{"Other columns", []command{
			{"upos", keys("p"), advice, "Part of speech (UPOS)", (*Editor).askTag},
			{"form", keys("w"), 0, "Word form", column(conllu.Form)},
			{"lemma", keys("e"), index, "Lemma", column(conllu.Lemma)},
			{"xpos", keys("x"), index, "XPOS", column(conllu.XPOS)},
			{"feats", keys("F"), index, "Features; Tab completes", column(conllu.Feats)},
			{"misc", keys("m"), index, "MISC", column(conllu.Misc)},
			{"extra", keys("X"), 0, "The extra columns of CoNLL-U Plus", (*Editor).askExtra},
			{"comments", keys("#"), 0, "The sentence's comments", (*Editor).askComment},
			{"enhanced", keys("E"), 0, "Add or remove an enhanced arc", (*Editor).askEnhanced},
		}},
		{"Words and sentences", []command{
			{"goeswith", keys("G"), word, "Mark the word as the rest of the one before (goeswith)", (*Editor).goeswith},
			{"split-word", keys("s"), word, "Split the word", (*Editor).askSplit},
			{"join-words", keys("J"), word, "Join the word with the next", (*Editor).joinWords},
			{"insert", keys("i"), 0, "Insert a word after this one or before it, or an empty node", (*Editor).askInsert},
			{"delete", keys("D"), 0, "Delete the word or empty node", (*Editor).deleteNode},
			{"token", keys("t"), word, "Make a multiword token from here; in one, change its form or unmake it", (*Editor).askToken},
			{"space-after", keys("_"), word, "Toggle the space after the word", (*Editor).toggleSpace},
			{"split-sentence", keys("S"), word, "Begin a new sentence at the word", (*Editor).SplitSentence},
			{"join-sentences", keys("M"), 0, "Merge the sentence with the next", (*Editor).JoinSentence},
		}},
		{"Searching", []command{
			{"search", keys("/"), index, "Search as you type: words, deprel=obj head.lemma=eat, or a Grew request", (*Editor).askSearch},
			{"precedents", keys("P"), index, "The gold sentences that have this word", (*Editor).askPrecedent},
			{"next-hit", keys("n"), 0, "Next match", func(e *Editor) error { return e.Step(1) }},
			{"previous-hit", keys("N"), 0, "Previous match", func(e *Editor) error { return e.Step(-1) }},
			{"fix", keys("y"), 0, "Make the fix that is proposed for this match", (*Editor).Fix},
			{"dismiss", keys("d"), 0, "Dismiss the match: it is right as it is", (*Editor).Dismiss},
			{"cancel", keys("esc"), 0, "Cancel; after a search, go back to where you were", func(e *Editor) error { e.EndWalk(); return nil }},
		}},
		{"Hard cases and adjudication", []command{
			{"flag", keys("f"), 0, "Flag the word or the sentence with a note, or add to its thread", (*Editor).askFlag},
			{"resolve", keys("r"), 0, "Withdraw your flag. An adjudicator resolves the thread, and can keep the ruling as a guideline", (*Editor).askResolve},
			{"reason", keys("W"), 0, "Say why you decide as you do", (*Editor).askReason},
			{"confusions", keys("c"), 0, "Work through one kind of difference at a time", (*Editor).askConfusion},
			{"names", keys("A"), 0, "Hide or show the annotators' names", func(e *Editor) error { e.ToggleNames(); return nil }},
		}},
		{"The screen", []command{
			{"view", keys("v"), 0, "Arcs over the sentence, or one word a row", func(e *Editor) error { return toggle(&e.arcs) }},
			{"context", keys("C"), 0, "Show or hide the neighbouring sentences", func(e *Editor) error { return toggle(&e.flipContext) }},
			{"about", keys("K"), 0, "All about the word: columns, faults, thread, rulings, guidelines, and the sentence's comments", (*Editor).showWord},
			{"guidelines", keys("L"), anywhere, "The guidelines of every label", (*Editor).showGuidelines},
			{"penn", keys("B"), 0, "The Penn tree, and the converter's rule behind each arc", (*Editor).showPenn},
			{"reorder", keys("|"), 0, "Reverse right-to-left text, if your terminal does not", func(e *Editor) error { return toggle(&e.face.Reorder) }},
			{"help", keys("?"), anywhere, "Help", (*Editor).showHelp},
		}},
		{"Quitting and saving", []command{
			{"quit", keys("q"), anywhere, "Quit; every edit is already saved", (*Editor).quit},
			{"interrupt", keys("ctrl+c"), urgent, "Quit from anywhere", func(e *Editor) error { e.leaving = true; return nil }},
			{"reapply", keys("ctrl+o"), urgent, "After a conflict: make your edits again, over the other change", func(e *Editor) error { return e.unblock(e.Reapply) }},
			{"yield", keys("ctrl+t"), urgent, "After a conflict: take their version. If a save keeps failing: put the edits in a file and go on", func(e *Editor) error { return e.unblock(e.Yield) }},
		}},
	}
}

func toggle(b *bool) error {
	*b = !*b
	return nil
}

// A keymap is the table with a person's own bindings.
type keymap struct {
	sections []section
	byName   map[string]*command
	byKey    map[string]*command
}

// newKeymap applies bindings to the table. A key that is given to one command is taken from any other.
func newKeymap(bindings map[string][]string) (keymap, error) {
	k := keymap{commands(), map[string]*command{}, map[string]*command{}}
	for _, s := range k.sections {
		for i := range s.commands {
			k.byName[s.commands[i].name] = &s.commands[i]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		c := k.byName[name]
		if c == nil {
			return k, fmt.Errorf("keys: there is no command %q; the editor's help lists them", name)
		}
		c.keys = bindings[name]
		for _, key := range c.keys {
			if !validKey(key) {
				return k, fmt.Errorf(`keys: %s: %q is not a key; write one as "x", "X", "ctrl+x", "f2" or "pgdown"`, name, key)
			}
			if other := k.byKey[key]; other != nil {
				return k, fmt.Errorf("keys: %q is given to both %s and %s", key, other.name, name)
			}
			k.byKey[key] = c
		}
	}
	for name, c := range k.byName {
		if _, rebound := bindings[name]; rebound {
			continue
		}
		for i, key := range c.keys {
			if k.byKey[key] == nil {
				k.byKey[key] = c
			} else {
				c.keys[i] = "" // the others keep their places, which for pick are their meanings
			}
		}
	}
	return k, nil
}

func validKey(key string) bool {
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		key = strings.TrimPrefix(key, modifier)
	}
	const named = "up down left right home end pgup pgdown tab enter esc space backspace delete insert f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return len([]rune(key)) == 1 && key != " " || slices.Contains(strings.Fields(named), key)
}

// lookup returns a key's command, if it has one, and which of its keys it is.
func (k keymap) lookup(key tea.KeyPressMsg) (*command, int) {
	c := k.byKey[key.String()]
	if c == nil {
		return nil, 0
	}
	return c, slices.Index(c.keys, key.String())
}

// key returns what to press for a command, as the screen writes it; "" if nothing is bound to it.
func (k keymap) key(name string) string {
	bound := k.byName[name].bound()
	if len(bound) == 0 {
		return ""
	}
	return bound[0]
}

// bound returns the command's keys, with the nine digits as a range.
func (c *command) bound() []string {
	if strings.Join(c.keys, "") == "123456789" {
		return []string{"1-9"}
	}
	return slices.DeleteFunc(slices.Clone(c.keys), func(key string) bool { return key == "" })
}
