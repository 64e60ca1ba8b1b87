package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/internal/draw"
)

// A keymap is a screen's table of keys, whose actions are of type A. It feeds
// dispatch, the footer, the help and docs/keys.md.
type keymap[A any] []section[A]

type section[A any] struct {
	title    string
	commands []*command[A]
}

// A command is a row of a keymap. Its binding has its words for the footer.
type command[A any] struct {
	name string
	key.Binding
	help   string
	action A
}

// bind returns a command, given its keys with spaces between them.
func bind[A any](name, keys, brief, help string, action A) *command[A] {
	c := &command[A]{name: name, help: help, action: action}
	c.SetHelp("", brief)
	c.rebind(strings.Fields(keys))
	return c
}

func (c *command[A]) rebind(keys []string) {
	c.SetKeys(keys...)
	first, _, _ := strings.Cut(strings.Join(c.bound(), " "), " ")
	arrows := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}
	c.SetHelp(cmp.Or(arrows[first], first), c.Help().Desc)
	c.SetEnabled(first != "")
}

// bound returns the command's keys, with the nine digits as a range.
func (c *command[A]) bound() []string {
	if strings.Join(c.Keys(), "") == "123456789" {
		return []string{"1-9"}
	}
	return slices.DeleteFunc(slices.Clone(c.Keys()), func(key string) bool { return key == "" })
}

func (k keymap[A]) all(yield func(*command[A]) bool) {
	for _, s := range k {
		for _, c := range s.commands {
			if !yield(c) {
				return
			}
		}
	}
}

// lookup returns a key's command, or nil.
func (k keymap[A]) lookup(pressed tea.KeyPressMsg) *command[A] {
	name := keyName(pressed.String())
	for c := range k.all {
		if key.Matches(name, c.Binding) {
			return c
		}
	}
	return nil
}

// A keyName is a key that has been spelled out once for a whole table.
type keyName string

func (n keyName) String() string { return string(n) }

// named returns a command, or nil.
func (k keymap[A]) named(name string) *command[A] {
	for c := range k.all {
		if c.name == name {
			return c
		}
	}
	return nil
}

// key returns what to press for a command, as the screen writes it; "" if nothing is bound to it.
func (k keymap[A]) key(name string) string { return k.named(name).Help().Key }

// hints returns commands as a footer shows them.
func (k keymap[A]) hints(names ...string) []key.Binding {
	hints := make([]key.Binding, len(names))
	for i, name := range names {
		hints[i] = k.named(name).Binding
	}
	return hints
}

// hint returns one or more commands as a single hint, in words that suit the moment.
func (k keymap[A]) hint(does string, names ...string) key.Binding {
	hint, keys := k.named(names[0]).Binding, ""
	for _, name := range names {
		keys += " " + k.key(name)
	}
	hint.SetHelp(strings.NewReplacer("↑ ↓", "↑↓", "← →", "←→").Replace(strings.TrimSpace(keys)), does)
	return hint
}

// rebind applies a person's own bindings. A key that is given to one command is taken from any other.
func (k keymap[A]) rebind(bindings map[string][]string) error {
	owners := make(map[string]string)
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		if k.named(name) == nil {
			return fmt.Errorf("keys: there is no command %q; the editor's help lists them", name)
		}
		for _, key := range bindings[name] {
			if !validKey(key) {
				return fmt.Errorf(`keys: %s: %q is not a key; write one as "x", "X", "ctrl+x", "f2" or "pgdown"`, name, key)
			}
			if other, taken := owners[key]; taken {
				return fmt.Errorf("keys: %q is given to both %s and %s", key, other, name)
			}
			owners[key] = name
		}
	}
	for c := range k.all {
		keys, rebound := bindings[c.name]
		if !rebound {
			keys = c.Keys()
			for i, key := range keys {
				if owners[key] != "" {
					keys[i] = "" // the others keep their places, which for pick are their meanings
				}
			}
		}
		c.rebind(keys)
	}
	return nil
}

func validKey(key string) bool {
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		key = strings.TrimPrefix(key, modifier)
	}
	const named = "up down left right home end pgup pgdown tab enter esc space backspace delete insert f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return len([]rune(key)) == 1 && key != " " && draw.Visible(key) == key || slices.Contains(strings.Fields(named), key)
}

// A keyList is a section of a keymap, as the help and the manual give it.
type keyList struct {
	title string
	rows  []keyRow
}

type keyRow struct {
	keys       []string
	help, name string
}

func (k keymap[A]) lists() []keyList {
	lists := make([]keyList, len(k))
	for i, s := range k {
		lists[i].title = s.title
		for _, c := range s.commands {
			lists[i].rows = append(lists[i].rows, keyRow{c.bound(), c.help, c.name})
		}
	}
	return lists
}
