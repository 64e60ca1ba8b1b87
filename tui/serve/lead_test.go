package serve_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/sitting"
	"rehang/internal/testenv/terminal"
	"rehang/treebank"
)

const (
	owls   = "# sent_id = s1\n1\tOwls\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n2\thoot\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
	frogs  = "# sent_id = s2\n1\tFrogs\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tcroak\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
	enter  = terminal.Enter
	escape = "\x1b[27u"
)

func paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// A class is a served project with two sentences, an annotator and an adjudicator.
type class struct {
	*campaign.Project
	t         *testing.T
	connect   func(...ssh.AuthMethod) (*ssh.Client, error)
	ann, lead *ssh.Client
}

func newClass(t *testing.T) class {
	t.Parallel()
	p, ann := invited(t)
	lead, text := newKey(), filepath.Join(t.TempDir(), "a.conllu")
	c := class{Project: p, t: t}
	c.must(os.WriteFile(text, []byte(owls+frogs), 0o666))
	must(exchange.Import(t.Context(), p, []string{text}, exchange.Options{}))
	c.must(p.AddPerson("lead", campaign.Person{Role: campaign.Adjudicator, Keys: []string{strings.TrimSpace(public(lead))}}))
	c.connect = listen(t, p)
	c.ann, c.lead = must(c.connect(ssh.PublicKeys(ann))), must(c.connect(ssh.PublicKeys(lead)))
	return c
}

func (c class) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c class) finish(name, sentID string) {
	s := sitting.Begin(c.Project, name, campaign.Annotator)
	defer s.Close()
	task := must(s.Open(must(c.Find(sentID))[0]))
	c.must(s.Save(treebank.Change{ID: task.ID, Sentence: task.Sentence, Action: treebank.Finish, Finished: true}))
}

func (c class) editSettings(from, to string) {
	text := string(must(os.ReadFile(c.Path("rehang.toml"))))
	c.must(os.WriteFile(c.Path("rehang.toml"), []byte(strings.Replace(text, from, to, 1)), 0o666))
}

// run runs a command with no terminal.
func run(client *ssh.Client, command string) (out, said string, err error) {
	session := must(client.NewSession())
	var stdout, stderr bytes.Buffer
	session.Stdout, session.Stderr = &stdout, &stderr
	err = session.Run(command)
	return stdout.String(), stderr.String(), err
}

func TestALeadRunsTheProjectFromAfar(t *testing.T) {
	c := newClass(t)
	lead, _ := open(t, c.lead, "")
	lead.Sees("2 sentences not assigned")
	bob := newKey()
	lead.Type("nbob" + enter + enter + paste(public(bob)) + enter + enter)
	lead.Sees("Invited bob, as an annotator")
	c.must(must(c.connect(ssh.PublicKeys(bob))).Close())

	lead.Type("sbbo" + strings.Repeat(enter, 8))
	lead.Sees(`did you mean "bob"?`)
	lead.Type("n" + strings.Repeat("\x1b[A", 7) + "\x15bob" + strings.Repeat(enter, 8))
	lead.Sees("Assigned 2 sentences as batch-1", "0 of 2")
	lead.Type("m" + enter + "ann" + strings.Repeat(enter, 4))
	lead.Sees("Took over 2 sentences from bob: ann 2")
	lead.Type("oann" + enter + enter)
	lead.Sees("needs approval: ann")

	c.finish("ann", "s1")
	lead.Sees("1 to approve")
	if gold, said, _ := run(c.lead, "export gold"); gold != "" || !strings.Contains(said, "held for an adjudicator: 1 sentence") {
		t.Errorf("before the approval: %s\n%s", said, gold)
	}
	lead.Type("P" + strings.Repeat(enter, 3))
	lead.Sees("Approved 1 sentence", "gold: 1 of 2")

	lead.Type("w" + paste("% owls do it\nrule r { pattern { e: V -[obj]-> N } commands { e.label = nsubj } }") + strings.Repeat(enter, 5))
	lead.Sees("This changes 1 sentence", "1 Owls: DEPREL obj → nsubj")
	lead.Type("y")
	lead.Sees("Changed 1 sentence, as step 5", "step 5: rewrite typed.grs")
	if gold, _, _ := run(c.lead, "export gold"); gold != strings.Replace(owls, "obj", "nsubj", 1) {
		t.Errorf("the gold is\n%s", gold)
	}
	lead.Type("u" + enter + enter)
	lead.Sees("Undo this step?", "rewrite typed.grs")
	lead.Type("y")
	lead.Sees("Undid step 5")
	if gold, _, _ := run(c.lead, "export gold"); gold != owls {
		t.Errorf("after the undo the gold is\n%s", gold)
	}
}

func TestARewriteFromAfarReadsNoFile(t *testing.T) {
	c := newClass(t)
	rules := filepath.Join(t.TempDir(), "r.grs")
	c.must(os.WriteFile(rules, []byte("rule r { pattern { e: V -[obj]-> N } commands { e.label = nsubj } }"), 0o666))
	lead, _ := open(t, c.lead, "")
	lead.Sees("Rewrite")
	for typed, want := range map[string]string{
		rules: "the server reads no files",
		`include "` + rules + `" strat main { Onf(r) }`:                                                "is not among the files",
		`rule r (lex from "` + rules + `") { pattern { N[form=lex.a] } commands { N.lemma = lex.b } }`: "is not among the files",
	} {
		lead.Type("w" + paste(typed) + strings.Repeat(enter, 4))
		lead.Await(func(screen string) bool {
			return strings.Contains(strings.Join(strings.Fields(screen), " "), want)
		})
		lead.Type(escape)
		lead.Sees("Waiting for lead")
	}
	lead.Type("w" + paste("rule r { pattern { N[form=lex.a] } commands { N.lemma = lex.b }\r#BEGIN lex\ra\tb\rOwls\towl\r#END\r}") + strings.Repeat(enter, 4))
	lead.Sees("1 Owls: LEMMA _ → owl")
}

func TestWorkIsSentBackIntoAnOpenEditor(t *testing.T) {
	c := newClass(t)
	c.must(c.RequireApproval([]string{campaign.Everyone}))
	ann, _ := open(t, c.ann, "")
	ann.Sees("Owls")
	ann.Type(enter)
	ann.Sees("Frogs")
	lead, _ := open(t, c.lead, "adjudicate")
	lead.Sees("Owls", "It waits for approval")
	lead.Type("bwho hoots?" + enter)
	lead.Sees("Sent back to ann")
	ann.Sees("✉ 1", "lead sent back s1: who hoots?")
	ann.Type("@" + enter)
	ann.Sees("lead: who hoots?", "s1 ·", "sent back ·")
	ann.Type("lnsubj" + enter + enter)
	ann.Await(func(screen string) bool { return strings.Contains(screen, "s2 ·") && !strings.Contains(screen, "✉") })
	for _, screen := range []*terminal.Terminal{ann, lead} {
		screen.Type("q")
		screen.Ends()
	}
	if status := must(c.Status()); status.Unapproved != 1 || status.SentBack != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestExportIsForAdjudicatorsAndKeepsThemBlind(t *testing.T) {
	c := newClass(t)
	c.finish("ann", "s1")
	c.finish("ann", "s2")
	if out, _, err := run(c.lead, "export gold"); out != owls+frogs || err != nil {
		t.Errorf("%v; the gold is\n%s", err, out)
	}
	must(c.Assign(t.Context(), campaign.AssignOptions{Names: []string{"lead"}, Practice: true}))
	c.finish("lead", "s2")
	for _, layer := range []string{"gold", "latest", "ann"} {
		if out, said, _ := run(c.lead, "export "+layer); out != frogs || !strings.Contains(said, "Hidden from you") {
			t.Errorf("%s: %s\n%s", layer, said, out)
		}
	}
	for command, want := range map[string]string{
		"status":                   "no shell",
		"export":                   "name one layer",
		"export gold -o gold.txt":  "name one layer",
		"export rehang.toml":       "is not a layer",
		"export gold --write-back": "name one layer",
	} {
		if out, said, err := run(c.lead, command); err == nil || out != "" || !strings.Contains(said, want) {
			t.Errorf("%s: %v, %q, %q", command, err, said, out)
		}
	}
	if out, said, err := run(c.ann, "export gold"); err == nil || out != "" || !strings.Contains(said, "not an adjudicator") {
		t.Errorf("an annotator got %v, %q, %q", err, said, out)
	}
}

func TestAKeyHasOnlySoManySittings(t *testing.T) {
	c := newClass(t)
	c.editSettings("[people.", "[serve]\nsittings = 1\n[people.")
	first, _ := open(t, c.ann, "dashboard")
	first.Sees("Waiting for ann")
	_, refusal := open(t, c.ann, "dashboard")
	refusal.Sees("your key has 1 sitting open")
	lead, _ := open(t, c.lead, "")
	lead.Sees("Waiting for lead")
	first.Type("q")
	first.Ends()
	again, _ := open(t, c.ann, "dashboard")
	again.Sees("Waiting for ann")
}

func TestAnOpenDashboardFollowsTheSettings(t *testing.T) {
	c := newClass(t)
	lead, _ := open(t, c.lead, "")
	lead.Sees("of nobody")
	c.editSettings("approval = []", "approval = 7")
	lead.Sees(`"everyone"`)
	c.editSettings("approval = 7", "approval = ['anne']\nkeys.head = ['f2']")
	lead.Await(func(screen string) bool {
		return strings.Contains(screen, "of anne (not known here)") && !strings.Contains(screen, `"everyone"`)
	})
	lead.Type("a")
	lead.Sees("f2 head")
	lead.Type("@") // which waits until the editor has read the project
	lead.Sees("inbox is empty")
	lead.Type("q")
	lead.Sees("Waiting for lead")
}
