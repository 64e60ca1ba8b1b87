package serve

import (
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// A deadLine answers nothing until it is closed.
type deadLine chan struct{}

func (l deadLine) Close() error { close(l); return nil }

func (l deadLine) SendRequest(string, bool, []byte) (bool, []byte, error) {
	<-l
	return false, nil, io.EOF
}

func TestADeadLineLocksNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s seats
		dead := make(deadLine)
		leave, err := s.take("key", dead, 1)
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			<-dead
			time.Sleep(time.Second) // its edits are saved
			leave()
		}()
		if _, err := s.take("key", make(deadLine), 1); err != nil {
			t.Error(err)
		}
	})
}
