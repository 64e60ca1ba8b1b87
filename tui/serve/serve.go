// Package serve offers a project's screens over SSH.
//
// A person is their public key, listed with a role in rehang.toml, which is
// read afresh for each connection. An unknown key gets nothing. A known one gets
// a screen or an export, and no shell, files or forwarding.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2/bubbletea"
	gossh "golang.org/x/crypto/ssh"

	"rehang/campaign"
	"rehang/campaign/invitation"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/internal/report"
	"rehang/tui"
	"rehang/tui/dashboard"
)

// A Server serves one project.
type Server struct {
	log     *slog.Logger
	ssh     *ssh.Server
	gate    *gate
	screens *tui.Screens
	seats   seats

	ctx      context.Context // ends when the server is to stop
	sittings sync.RWMutex    // each holds it to read, so that stopping waits for them and bars more
}

// Built for Windows, Bubble Tea takes a line feed to stay in its column, while
// the SSH library sends a carriage return with it, so rows overwrite each other.
var errWindows = errors.New("the screens cannot be served from Windows, where they would be drawn wrongly; " +
	"serve from Linux, macOS or WSL, to which people on Windows can connect")

// New returns a server for the project in dir. It makes a host key the first time.
func New(dir string, log *slog.Logger) (*Server, error) {
	if runtime.GOOS == "windows" {
		return nil, errWindows
	}
	p, err := campaign.Open(dir)
	if err != nil {
		return nil, err
	}
	if _, err := invitation.OwnersAmong(p.Settings.People); err != nil {
		return nil, err
	}
	// Everyone has the one Project, so that their saves share commits.
	s := &Server{log: log, gate: &gate{project: p}, screens: &tui.Screens{Project: p, Remote: true}}
	if len(p.Settings.People) == 0 {
		return nil, errors.New("nobody could come in: add people's public keys with 'rehang invite'")
	}
	key, err := hostKey(filepath.Join(p.PrivateDir(), "host_ed25519"))
	if err != nil {
		return nil, err
	}
	// With no handlers for them, passwords, forwarding and subsystems are refused.
	s.ssh = &ssh.Server{HostSigners: []ssh.Signer{key}, PublicKeyHandler: s.admits, Handler: s.handle, HandshakeTimeout: 30 * time.Second}
	return s, nil
}

func (s *Server) admits(ctx ssh.Context, key ssh.PublicKey) bool {
	_, err := s.gate.identify(key)
	if err != nil {
		s.log.Info("refused", "from", ctx.RemoteAddr().String(), "key", gossh.FingerprintSHA256(key), "why", err)
	}
	return err == nil
}

// Fingerprint returns that of the host key, for people to check when they first connect.
func (s *Server) Fingerprint() string {
	return gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey())
}

// Serve accepts people until ctx ends, and returns once their edits are saved.
// Meanwhile it backs the project up and retrains its parser.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.ctx = ctx
	context.AfterFunc(ctx, func() { _ = l.Close() }) // Accept reports it
	var tending sync.WaitGroup
	defer tending.Wait()
	tending.Go(func() { training.Watch(ctx, s.gate.project, func(err error) { s.log.Error(err.Error()) }) })
	err := s.ssh.Serve(l)
	if ctx.Err() != nil {
		err = nil
	}
	stop()
	// Each screen puts its person's terminal right as it closes, unless their line is dead.
	hangUp := time.AfterFunc(5*time.Second, func() { _ = s.ssh.Close() })
	s.sittings.Lock()
	hangUp.Reset(0)
	return err
}

func (s *Server) handle(conn ssh.Session) {
	if !s.sittings.TryRLock() {
		return
	}
	defer s.sittings.RUnlock()
	status := 0
	if err := s.sit(conn); err != nil {
		s.log.Info("ended", "from", conn.RemoteAddr().String(), "why", err)
		fmt.Fprint(conn.Stderr(), report.Safe(err.Error()), "\r\n")
		status = 1
	}
	_ = conn.Exit(status) // the line may be gone
}

// sit gives someone what they ask for, until they leave, their line drops, their key
// is withdrawn or the server stops.
func (s *Server) sit(conn ssh.Session) error {
	who, err := s.gate.identify(conn.PublicKey())
	if err != nil {
		return err
	}
	leave, err := s.seats.take(string(conn.PublicKey().Marshal()), lineOf(conn), who.project.Settings.Serve.Sittings)
	if err != nil {
		return err
	}
	defer leave()
	ctx, stop := while(s.ctx, func() bool {
		now, err := s.gate.identify(conn.PublicKey())
		return !errors.Is(err, errUnknown) && (err != nil || now.name == who.name && now.role == who.role)
	})
	defer stop()
	switch words := conn.Command(); {
	case len(words) > 0 && words[0] == "export":
		s.log.Info("export", "name", who.name, "from", conn.RemoteAddr().String())
		return who.export(ctx, conn, words[1:])
	case !slices.Contains([]string{"", "annotate", "adjudicate", "dashboard"}, conn.RawCommand()):
		return errors.New("there is no shell here; the screens are annotate, adjudicate and dashboard, and adjudicators can export")
	}
	return s.show(ctx, conn, who)
}

// show runs the screen that someone asks for.
func (s *Server) show(ctx context.Context, conn ssh.Session, who visitor) error {
	pty, resized, ok := conn.Pty()
	if !ok {
		return errors.New("rehang needs a terminal: connect with 'ssh -t'")
	}
	screen, err := who.screen(ctx, s.screens, conn.RawCommand())
	if err != nil {
		return err
	}
	s.log.Info("came in", "name", who.name, "from", conn.RemoteAddr().String())
	defer s.log.Info("left", "name", who.name)
	size := sizeOf(pty.Window)
	options := append(bubbletea.MakeOptions(conn), tea.WithWindowSize(size.Width, size.Height))
	err = tui.Run(ctx, &resizing{screen, resized}, options...)
	if said := screen.Farewell(); said != "" {
		fmt.Fprint(conn.Stderr(), report.Safe(said), "\r\n")
	}
	switch {
	case !errors.Is(err, context.Canceled):
		return err
	case s.ctx.Err() != nil:
		return errors.New("the server has been stopped; your work is saved")
	case ctx.Err() != nil:
		return errors.New("your key or role has changed; your work is saved")
	}
	return nil
}

// screen returns the screen that a person asked for, if their role allows it.
func (v visitor) screen(ctx context.Context, screens *tui.Screens, command string) (tui.Screen, error) {
	switch {
	case command == "annotate" || command == "" && v.role == campaign.Annotator:
		return screens.Editor(editor.Options{Name: v.name})
	case command == "dashboard" || command == "":
		return dashboard.New(ctx, screens, v.name, v.role)
	case v.role == campaign.Adjudicator:
		return screens.Editor(editor.Options{Name: v.name, Role: editor.Adjudicating})
	}
	return nil, v.notAdjudicator()
}

func (v visitor) notAdjudicator() error {
	return fmt.Errorf("%s is not an adjudicator of this project", v.name)
}
