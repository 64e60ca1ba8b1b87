package serve

import (
	"context"
	"errors"
	"sync"
	"time"

	"charm.land/ssh"

	"rehang/campaign"
	"rehang/campaign/invitation"
)

var errUnknown = errors.New("this key is nobody's")

// A gate knows who may come in, under the project's settings as they change.
type gate struct {
	project *campaign.Project

	mu     sync.Mutex
	read   *campaign.Project // whose people the owners are
	owners invitation.Owners
}

// A visitor is someone who has come in.
type visitor struct {
	name    string
	role    campaign.Role
	project *campaign.Project // as it then was
}

// identify returns whose key this is. While the settings cannot be read it is nobody's.
func (g *gate) identify(key ssh.PublicKey) (visitor, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p, err := g.project.Current()
	if err != nil {
		return visitor{}, err
	}
	if p != g.read {
		owners, err := invitation.OwnersAmong(p.Settings.People)
		if err != nil {
			return visitor{}, err
		}
		g.read, g.owners = p, owners
	}
	name, known := g.owners.Of(key)
	if !known {
		return visitor{}, errUnknown
	}
	return visitor{name, p.Settings.People[name].Role, p}, nil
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
