package serve

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"rehang/internal/report"
)

// seats caps the sittings of each key. The zero value has none taken.
type seats struct {
	mu    sync.Mutex
	taken map[string][]*seat // by public key
}

// A seat is one sitting's.
type seat struct {
	line line
	left chan struct{}
}

// A line is a connection, as far as telling whether it is dead needs it.
type line interface {
	SendRequest(name string, wantReply bool, payload []byte) (bool, []byte, error)
	Close() error
}

func lineOf(session ssh.Session) line {
	return session.Context().Value(ssh.ContextKeyConn).(*gossh.ServerConn)
}

// answerWithin is how long a line may take to show that it is alive.
const answerWithin = 5 * time.Second

// take seats a key, unless it has the most that it may. Lines that have died unnoticed,
// as when a laptop is shut, are first hung up on, so that they lock nobody out.
func (s *seats) take(key string, on line, most int) (leave func(), err error) {
	mine := &seat{on, make(chan struct{})}
	others := s.add(key, mine, most)
	if others != nil {
		var asking sync.WaitGroup
		for _, other := range others {
			asking.Go(other.endIfDead)
		}
		asking.Wait()
		others = s.add(key, mine, most)
	}
	if others != nil {
		return nil, fmt.Errorf("your key has %s open, and may have no more; quit one first", report.Count(len(others), "sitting"))
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.taken[key] = slices.DeleteFunc(s.taken[key], func(other *seat) bool { return other == mine })
		close(mine.left)
	}, nil
}

// add gives a key a seat or, if it has the most already, returns those.
func (s *seats) add(key string, mine *seat, most int) (others []*seat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.taken[key]) >= most {
		return slices.Clone(s.taken[key])
	}
	if s.taken == nil {
		s.taken = map[string][]*seat{}
	}
	s.taken[key] = append(s.taken[key], mine)
	return nil
}

// endIfDead hangs up on a line that does not answer, and waits while its edits are saved.
func (s *seat) endIfDead() {
	hangUp := time.AfterFunc(answerWithin, func() { _ = s.line.Close() }) // which ends the request
	_, _, err := s.line.SendRequest("keepalive@openssh.com", true, nil)   // even a refusal is a sign of life
	if hangUp.Stop() && err == nil {
		return
	}
	select {
	case <-s.left:
	case <-time.After(2 * answerWithin):
	}
}
