package serve_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/invitation"
	"rehang/conllu"
	"rehang/internal/testenv/terminal"
	"rehang/tui/serve"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() ssh.Signer {
	_, key, _ := ed25519.GenerateKey(nil)
	return must(ssh.NewSignerFromKey(key))
}

func public(key ssh.Signer) string { return string(ssh.MarshalAuthorizedKey(key.PublicKey())) }

// invited returns a project in a folder that a group shares, and the key of its annotator.
func invited(t *testing.T) (*campaign.Project, ssh.Signer) {
	dir, key := t.TempDir(), newKey()
	if err := os.Chmod(dir, 0o770); err != nil {
		t.Fatal(err)
	}
	p := must(campaign.Init(dir, "ud", "xx"))
	if err := p.AddPerson("ann", campaign.Person{Role: campaign.Annotator, Keys: []string{strings.TrimSpace(public(key))}}); err != nil {
		t.Fatal(err)
	}
	return p, key
}

func newServer(p *campaign.Project) (*serve.Server, error) {
	return serve.New(p.Dir, slog.New(slog.DiscardHandler))
}

func TestHostKeyLastsAndIsItsOwnersAlone(t *testing.T) {
	p, _ := invited(t)
	path := filepath.Join(p.PrivateDir(), "host_ed25519")
	mode := func(path string) fs.FileMode { return must(os.Stat(path)).Mode().Perm() }
	shared, fingerprints := mode(p.PrivateDir()), map[string]bool{}
	for range 2 {
		fingerprints[must(newServer(p)).Fingerprint()] = true
		if runtime.GOOS != "windows" && mode(path) != 0o600 || mode(p.PrivateDir()) != shared || len(fingerprints) > 1 {
			t.Errorf("the key is %v, in a folder that was %v and is %v; fingerprints %v", mode(path), shared, mode(p.PrivateDir()), fingerprints)
		}
		if err := os.Chmod(path, 0o664); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(path, 50); err != nil {
		t.Fatal(err)
	}
	if _, err := newServer(p); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("with half a key: %v", err)
	}
}

func TestInviteRefuses(t *testing.T) {
	p, ann := invited(t)
	certificate := &ssh.Certificate{Key: newKey().PublicKey(), CertType: ssh.UserCert, ValidBefore: 1}
	if err := certificate.SignCert(rand.Reader, ann); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"# nothing\n":                                 "no key",
		"-----BEGIN OPENSSH PRIVATE KEY-----":         "private key",
		"ssh-ed25519 AAAA":                            "not a public key",
		"restrict " + public(newKey()):                "not a public key", // the limits would not be kept
		string(ssh.MarshalAuthorizedKey(certificate)): "not a public key", // likewise
		public(ann):                                   "the same key",
	} {
		if _, err := invitation.NewPerson(p, "bob", campaign.Adjudicator, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

// listen serves a project until the test ends, and returns the way to connect.
func listen(t *testing.T, p *campaign.Project) func(...ssh.AuthMethod) (*ssh.Client, error) {
	server, listener := must(newServer(must(campaign.Open(p.Dir)))), must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		if <-stopped != nil {
			t.Error("the server did not stop cleanly")
		}
	})
	return func(auth ...ssh.AuthMethod) (*ssh.Client, error) {
		return ssh.Dial("tcp", listener.Addr().String(), &ssh.ClientConfig{
			User: "ann", Auth: auth,
			HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
				if got := ssh.FingerprintSHA256(key); got != server.Fingerprint() {
					t.Errorf("the host key is %s, not the one announced", got)
				}
				return nil
			},
		})
	}
}

// open asks for a screen.
func open(t *testing.T, client *ssh.Client, command string) (screen, messages *terminal.Terminal) {
	session := must(client.NewSession())
	keys := must(session.StdinPipe())
	screen, messages = terminal.Attach(t, must(session.StdoutPipe()), keys), terminal.Attach(t, must(session.StderrPipe()), keys)
	if session.RequestPty("xterm", terminal.Height, terminal.Width, nil) != nil || session.Start(command) != nil {
		t.Fatal("no terminal")
	}
	return screen, messages
}

func TestPeopleGetWhatTheirKeyAllowsForAsLongAsItDoes(t *testing.T) {
	t.Parallel()
	p, ann := invited(t)
	connect := listen(t, p)
	for what, auth := range map[string][]ssh.AuthMethod{
		"nothing": nil, "a password": {ssh.Password("")}, "a stranger's key": {ssh.PublicKeys(newKey())},
	} {
		if _, err := connect(auth...); err == nil {
			t.Errorf("someone came in with %s", what)
		}
	}

	client := must(connect(ssh.PublicKeys(ann)))
	defer client.Close() //nolint:errcheck // the test is over
	for command, want := range map[string]string{"adjudicate": "not an adjudicator", "ls": "no shell"} {
		_, messages := open(t, client, command)
		messages.Sees(want)
	}
	screen, messages := open(t, client, "dashboard")
	if text := screen.Sees("Waiting for ann", "quit"); strings.Contains(text, "Adjudicate") {
		t.Errorf("an annotator is offered:\n%s", text)
	}

	if err := os.WriteFile(filepath.Join(p.Dir, "rehang.toml"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	_, again := open(t, client, "dashboard") // on the connection that is still open
	again.Sees("this key is nobody's")
	messages.Sees("your key or role has changed")
}

func TestUnsavedWorkIsOfferedAtTheNextConnection(t *testing.T) {
	t.Parallel()
	p, ann := invited(t)
	text := filepath.Join(t.TempDir(), "a.conllu")
	if err := os.WriteFile(text, []byte("# sent_id = s1\n1\tOwls\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	must(exchange.Import(t.Context(), p, []string{text}, exchange.Options{}))
	client := must(listen(t, p)(ssh.PublicKeys(ann)))
	screen, messages := open(t, client, "annotate")
	screen.Sees("Owls")
	must(p.Rewrite(t.Context(), campaign.Rewrite{Name: "to-sd", Scheme: "sd", Apply: func(s *conllu.Sentence) ([]int, error) {
		s.Word(1).XPOS = "NNS"
		return nil, nil
	}}))
	screen.Type("eowl" + terminal.Enter + terminal.Enter + "jq")
	messages.Sees("this file holds the edits")

	screen, messages = open(t, client, "annotate")
	screen.Sees("could not be saved")
	screen.Type("\x0f") // Ctrl-O
	screen.Sees("is back", "LEMMA owl", "XPOS NNS", "finished")
	screen.Type("es" + terminal.Enter + "q")
	messages.Sees("1 sentence in draft (s1)")
}
