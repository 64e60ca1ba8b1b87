package widget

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

// A Keymap is a screen's table of keys, whose actions are of type A. It feeds
// dispatch, the footer, the help and docs/keys.md.
type Keymap[A any] []Section[A]

// A Section is the commands under one heading of the help.
type Section[A any] struct {
	Title    string
	Commands []*Command[A]
}

// A Command is a row of a keymap. Its binding has its words for the footer.
type Command[A any] struct {
	Name string
	key.Binding
	Action A
	help   string
}

// Bind returns a command, given its keys with spaces between them.
func Bind[A any](name, keys, brief, help string, action A) *Command[A] {
	c := &Command[A]{Name: name, help: help, Action: action}
	c.SetHelp("", brief)
	c.rebind(strings.Fields(keys))
	return c
}

func (c *Command[A]) rebind(keys []string) {
	c.SetKeys(keys...)
	first, _, _ := strings.Cut(strings.Join(c.bound(), " "), " ")
	arrows := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}
	c.SetHelp(cmp.Or(arrows[first], first), c.Help().Desc)
	c.SetEnabled(first != "")
}

// bound returns the command's keys, with the nine digits as a range.
func (c *Command[A]) bound() []string {
	if strings.Join(c.Keys(), "") == "123456789" {
		return []string{"1-9"}
	}
	return slices.DeleteFunc(slices.Clone(c.Keys()), func(key string) bool { return key == "" })
}

func (k Keymap[A]) all(yield func(*Command[A]) bool) {
	for _, s := range k {
		for _, c := range s.Commands {
			if !yield(c) {
				return
			}
		}
	}
}

// Lookup returns a key's command, by what it types or by its place, or nil.
func (k Keymap[A]) Lookup(pressed tea.KeyPressMsg) *Command[A] {
	for _, name := range spellings(pressed) {
		for c := range k.all {
			if key.Matches(keyName(name), c.Binding) {
				return c
			}
		}
	}
	return nil
}

// Index returns which of the command's keys was pressed, counting from 0, or -1.
func (c *Command[A]) Index(pressed tea.KeyPressMsg) int {
	return slices.IndexFunc(c.Keys(), func(key string) bool { names := spellings(pressed); return slices.Contains(names[:], key) })
}

// A keyName is a key that has been spelled out once for a whole table.
type keyName string

func (n keyName) String() string { return string(n) }

// Named returns a command, or nil.
func (k Keymap[A]) Named(name string) *Command[A] {
	for c := range k.all {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Key returns what to press for a command, as the screen writes it; "" if nothing is bound to it.
func (k Keymap[A]) Key(name string) string { return k.Named(name).Help().Key }

// Hints returns commands as a footer shows them.
func (k Keymap[A]) Hints(names ...string) []key.Binding {
	hints := make([]key.Binding, len(names))
	for i, name := range names {
		hints[i] = k.Named(name).Binding
	}
	return hints
}

// Hint returns one or more commands as a single hint, in words that suit the moment.
func (k Keymap[A]) Hint(does string, names ...string) key.Binding {
	hint, keys := k.Named(names[0]).Binding, ""
	for _, name := range names {
		keys += " " + k.Key(name)
	}
	hint.SetHelp(strings.NewReplacer("↑ ↓", "↑↓", "← →", "←→").Replace(strings.TrimSpace(keys)), does)
	return hint
}

// Rebind applies a person's own bindings. A key that is given to one command is taken from any other.
func (k Keymap[A]) Rebind(bindings map[string][]string) error {
	owners := make(map[string]string)
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		if k.Named(name) == nil {
			return fmt.Errorf("keys: there is no command %q; the editor's help lists them", name)
		}
		for _, key := range bindings[name] {
			if !ValidKey(key) {
				return fmt.Errorf(`keys: %s: %q is not a key; write one as "x", "X", "ctrl+x", "f2" or "pgdown"`, name, key)
			}
			if other, taken := owners[key]; taken {
				return fmt.Errorf("keys: %q is given to both %s and %s", key, other, name)
			}
			owners[key] = name
		}
	}
	for c := range k.all {
		keys, rebound := bindings[c.Name]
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

// ValidKey reports whether a binding can name this key.
func ValidKey(key string) bool {
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		key = strings.TrimPrefix(key, modifier)
	}
	const named = "up down left right home end pgup pgdown tab enter esc space backspace delete insert f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return len([]rune(key)) == 1 && key != " " && draw.Visible(key) == key || slices.Contains(strings.Fields(named), key)
}

// A KeyList is a section of a keymap, as the help and the manual give it.
type KeyList struct {
	Title string
	Rows  []KeyRow
}

// A KeyRow is a command in a [KeyList].
type KeyRow struct {
	Keys       []string
	Help, Name string
}

// Lists returns the sections, as the help and the manual give them.
func (k Keymap[A]) Lists() []KeyList {
	lists := make([]KeyList, len(k))
	for i, s := range k {
		lists[i].Title = s.Title
		for _, c := range s.Commands {
			lists[i].Rows = append(lists[i].Rows, KeyRow{c.bound(), c.help, c.Name})
		}
	}
	return lists
}
