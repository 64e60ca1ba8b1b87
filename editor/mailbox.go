package editor

import "sync"

// A mailbox takes results from the background to the screen's goroutine.
type mailbox struct {
	wake chan struct{}

	mu      sync.Mutex
	results []func()
}

func newMailbox() *mailbox { return &mailbox{wake: make(chan struct{}, 1)} }

// post has the screen's goroutine run apply.
func (m *mailbox) post(apply func()) {
	m.mu.Lock()
	m.results = append(m.results, apply)
	m.mu.Unlock()
	signal(m.wake)
}

func (m *mailbox) deliver() {
	m.mu.Lock()
	results := m.results
	m.results = nil
	m.mu.Unlock()
	for _, apply := range results {
		apply()
	}
}

func (m *mailbox) empty() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.results) == 0
}

// signal wakes the reader of c, which has a buffer of one, without waiting for it.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
