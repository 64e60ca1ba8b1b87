package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"rehang/campaign"
	"rehang/tui"
)

var errUnknown = errors.New("this key is nobody's")

// A gate knows who may come in. It keeps one Project for everyone, so that
// their saves share commits, and opens it anew when its settings change or a
// backup is restored.
type gate struct {
	dir string

	mu      sync.Mutex
	open    *campaign.Project
	screens *tui.Screens
	owners  map[string]string // by public key
}

// A visitor is someone who has come in.
type visitor struct {
	name    string
	role    campaign.Role
	screens *tui.Screens
}

// project returns the project. If its settings have been spoilt it returns the
// error, beside the project as it last was.
func (g *gate) project() (*campaign.Project, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	err := g.refresh()
	return g.open, err
}

func (g *gate) refresh() error {
	if g.open != nil && !g.open.Outdated() && !g.open.Restored() {
		return nil
	}
	p, err := campaign.Open(g.dir)
	if err != nil {
		return err
	}
	owners, err := ownersOf(p.Settings.People)
	if err == nil {
		g.open, g.screens, g.owners = p, &tui.Screens{Project: p}, owners
	}
	return err
}

// identify returns whose key this is. While the settings cannot be read it is nobody's.
func (g *gate) identify(key ssh.PublicKey) (visitor, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.refresh(); err != nil {
		return visitor{}, err
	}
	name, known := g.owners[string(key.Marshal())]
	if !known {
		return visitor{}, errUnknown
	}
	return visitor{name, g.open.Settings.People[name].Role, g.screens}, nil
}

// while returns a context that ends within a few seconds of holds turning false.
func while(ctx context.Context, holds func() bool) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		for holds() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(3 * time.Second):
			}
		}
	}()
	return ctx, stop
}

func ownersOf(people map[string]campaign.Person) (map[string]string, error) {
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(people)) {
		for _, line := range people[name].Keys {
			key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
			// The limits in options and certificates would not be kept.
			if _, certificate := key.(*gossh.Certificate); err != nil || len(options) > 0 || certificate {
				return nil, fmt.Errorf("%s's key %.30q is not a public key; it should be the one line of a file such as id_ed25519.pub", name, line)
			}
			if other, taken := owners[string(key.Marshal())]; taken && other != name {
				return nil, fmt.Errorf("%s and %s have the same key", other, name)
			}
			owners[string(key.Marshal())] = name
		}
	}
	return owners, nil
}

// NewPerson returns someone who could be added to a project, with the public
// keys in text, one a line.
func NewPerson(p *campaign.Project, name string, role campaign.Role, text string) (campaign.Person, error) {
	person := campaign.Person{Role: role}
	if strings.Contains(text, "PRIVATE KEY") {
		return person, errors.New("this is a private key, which its owner should keep to themselves; use the file that ends in .pub")
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			person.Keys = append(person.Keys, line)
		}
	}
	if len(person.Keys) == 0 {
		return person, errors.New("there is no key in it")
	}
	people := map[string]campaign.Person{}
	maps.Copy(people, p.Settings.People)
	people[name] = person
	_, err := ownersOf(people)
	return person, err
}
