package editor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"rehang/editor/sound"
)

// A playback is the sound of a session.
type playback struct {
	stop    context.CancelFunc // ends the last clip
	allowed map[string]bool    // the remote addresses that the person has agreed to
}

// Play plays the open sentence, or the word under the cursor, and stops any other clip. For a
// remote address that is new it calls ask instead, and plays only if that calls agree.
func (s *Session) Play(wordOnly bool, ask func(address string, agree func()) error) error {
	if s.Player == nil {
		return errors.New("sound is played only on your own machine, not on a server")
	}
	word := 0
	if wordOnly {
		word = s.Buffer.Word()
	}
	var dirs []string
	if file := s.Buffer.Task.File; file != "" {
		dirs = append(dirs, filepath.Dir(file))
	}
	if s.SoundDir != "" {
		dirs = append(dirs, s.SoundDir)
	}
	clip, err := sound.Find(s.Buffer.Sentence(), word, slices.Compact(dirs))
	if err != nil {
		return err
	}
	player, err := s.Player()
	if err != nil {
		return err
	}
	play := func() {
		s.playback.stop()
		ctx, stop := context.WithCancel(s.ctx)
		s.playback.stop, s.playback.allowed[clip.Source] = stop, true
		go func() {
			err := player.Play(ctx, clip)
			s.mail.post(func() { s.Fail(err) })
		}()
	}
	if clip.Remote && !s.playback.allowed[clip.Source] {
		return ask(clip.Source, play)
	}
	play()
	return nil
}
