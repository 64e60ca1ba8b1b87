package main

import (
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rehang/internal/testenv"
	"rehang/internal/testenv/terminal"
)

var campaignPage = filepath.Join(testenv.Root(), "docs", "campaign.md")

// A reader follows a page of the manual, giving each block of commands to a shell.
type reader struct {
	workplace
	blocks [][]string
}

// next returns the next block, which must have the text.
func (r *reader) next(text string) string {
	r.tb.Helper()
	if len(r.blocks) == 0 || !strings.Contains(r.blocks[0][1], text) {
		r.tb.Fatalf("the page does not go on with %q", text)
	}
	block := r.blocks[0][1]
	r.blocks = r.blocks[1:]
	return block
}

func (r *reader) shell(script string) *exec.Cmd {
	cmd := workplace{r.tb, r.dir, "sh"}.command("-ec")
	cmd.Args = append(cmd.Args, script)
	return cmd
}

// does runs a block, which must succeed and say all the texts.
func (r *reader) does(script string, texts ...string) string {
	r.tb.Helper()
	out, err := r.shell(script).CombinedOutput()
	if err != nil {
		r.tb.Fatalf("%s%v\n%s", script, err, out)
	}
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			r.tb.Errorf("%sdoes not say %q:\n%s", script, text, out)
		}
	}
	return string(out)
}

// sits runs a block that opens the editor with the text in sight, types the keys and quits.
func (r *reader) sits(script, text, keys string) {
	r.tb.Helper()
	screen := terminal.Start(r.tb, r.shell(script))
	screen.Sees(text)
	screen.Type(keys)
	screen.Sees("All done")
	screen.Type("q")
	screen.Ends()
}

// TestCampaignGuide does what the page says, but serves on a free port.
func TestCampaignGuide(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs the OpenSSH client")
	}
	const enter = terminal.Enter
	acceptAll := strings.Repeat(enter, 3)
	r := &reader{workplace{t, t.TempDir(), "rehang"}, shellBlock.FindAllStringSubmatch(manualPages(t)[campaignPage], -1)}
	r.does(r.next("cd web"), "Assigned 3 sentences")
	r.dir = filepath.Join(r.dir, "web")
	r.next("rehang serve\n")
	_, port, _ := net.SplitHostPort(r.serve())

	r.sits(r.next("--as ann"), "1 of 3 · ann", acceptAll)
	r.sits(r.next("--as bob"), "1 of 3 · bob", "jjlnpadvmod"+enter+"fWhy tmod?"+enter+acceptAll)
	alone := "-F none -o IdentitiesOnly=yes -o IdentityAgent=none -o StrictHostKeyChecking=no -o UserKnownHostsFile=hosts -p " + port
	r.sits(strings.Replace(r.next("ssh -p 2222"), "-p 2222", alone, 1), "1 of 3 · cyd", acceptAll)

	r.does(r.next("agree"), "3 annotators, 3 sentences", "npadvmod/tmod")
	r.sits(r.next("adjudicate"), "Why tmod?", "1rIt tells the time.\t"+enter+enter)
	r.prints("rulings", `^1\. On tmod: It tells the time\.`)

	r.does(r.next("merge.grs"), "Ruling 1, on tmod, is filed under npadvmod", "main.ptb: the trees passed through merge.grs")
	r.sits(r.next("--as ann"), "npadvmod", acceptAll)
	r.does(r.next("feedback"), "In 6 sentences, people corrected 0 of")

	r.does(r.next("sd-to-ud"), "1 arc had to be guessed", "is filed under obl:unmarked")
	r.sits(r.next("adjudicate"), "▸6 ⚑", enter)
	r.prints("status --json", `(?s)"gold": 6,.*"review": 0,`)

	report := r.does(strings.TrimSpace(r.next("release"))+" || test $? = 1", "en_sample-ud-test.conllu: 6 sentences", "at least 20 sentences")
	_, obstacles, _ := strings.Cut(report, "In the way of a release:\n")
	promised := regexp.MustCompile(`20 sentences|README|CONTRIBUTING|inventory fetch`)
	for line := range strings.Lines(obstacles) {
		if !promised.MatchString(line) {
			t.Errorf("the page does not prepare its reader for %s", line)
		}
	}
	r.does("cat guidelines.html ../UD_English-Sample/*", "like any other", "yesterday\tNOUN\tNN\tNumber=Sing\t2\tobl:unmarked", "Relations: converted from manual")
	if len(r.blocks) > 0 {
		t.Errorf("the page goes on with\n%s", r.blocks[0][1])
	}
}
