package guidelines

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/sitting"
	"rehang/treebank"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newBook makes a project whose gold has a sentence for each subject.
func newBook(t *testing.T, subjects ...string) Book {
	p := must(campaign.Init(t.TempDir(), "ud", "xx"))
	var text strings.Builder
	for i, form := range subjects {
		fmt.Fprintf(&text, "# sent_id = s%d\n1\t%s\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thoot\t_\tVERB\t_\t_\t0\troot\t_\t_\n3\tnow\t_\tADV\t_\t_\t2\tadvmod\t_\t_\n\n", i+1, form)
	}
	check(t, os.WriteFile(p.Path("gold.conllu"), []byte(text.String()), 0o666))
	must(exchange.Import(t.Context(), p, []string{p.Path("gold.conllu")}, exchange.Options{Gold: true}))
	return Book{p, "lead"}
}

func written(t *testing.T, b Book) (markdown, html string) {
	var md, page strings.Builder
	m := must(b.Manual(t.Context(), 5))
	check(t, m.WriteMarkdown(&md))
	check(t, m.WriteHTML(&page))
	return md.String(), page.String()
}

func TestUsersTextStaysText(t *testing.T) {
	b := newBook(t, "<script>x</script>", "```", "\u202eowls")
	must(b.Add(treebank.Ruling{Text: "# <img src=x> [a](b)\n\n1. \x1b[2J", Against: `form="</code><i>"`}, "s1"))
	markdown, html := written(t, b)
	for _, raw := range []string{"<script", "<img", "<i>", "\x1b", "\u202e"} {
		if strings.Contains(html, raw) {
			t.Errorf("the page has %q", raw)
		}
	}
	for _, want := range []string{`\# \<img src=x\> \[a\](b)`, `1\. ␛\[2J`, "````text\n", "<U+202E>owls"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("the Markdown lacks %q:\n%s", want, markdown)
		}
	}
}

func TestInlineEscapesWhatMarkdownWouldObey(t *testing.T) {
	for raw, want := range map[string]string{
		"nmod:poss, i.e. 1.": "nmod:poss, i.e. 1.", "- a": `\- a`, "12) a": `12\) a`, "12-a": "12-a", ". a": ". a", "===": `\===`,
		"a|b *c* &amp;": `a\|b \*c\* \&amp;`, ":smile: @ann": `\:smile\: \@ann`, "http://www.a": `http\://www\.a`,
	} {
		if got := inline(raw); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestTheManualShowsNothingOnWhichAnyoneIsBlind(t *testing.T) {
	b := newBook(t, "Owls", "Frogs")
	must(b.Add(treebank.Ruling{Text: "Birds are subjects.", Word: 1}, "s1"))
	if markdown, _ := written(t, b); !strings.Contains(markdown, "Birds") || !strings.Contains(markdown, "nsubj(hoot, Owls)") {
		t.Fatalf("at first the manual is\n%s", markdown)
	}
	must(b.Project.Assign(t.Context(), campaign.AssignOptions{Names: []string{"ann"}, Practice: true, Where: []string{"sent_id=s1"}}))
	markdown, html := written(t, b)
	if all := markdown + html; strings.Contains(all, "Birds") || strings.Contains(all, "Owls") || !strings.Contains(all, "Frogs") {
		t.Errorf("while ann practises, the manual is\n%s", markdown)
	}
	ann := Book{b.Project, "ann"}
	if _, _, err := ann.Wordings(1); err == nil || len(must(ann.All())) > 0 {
		t.Error("ann is shown the ruling")
	}
	made := must(ann.Add(treebank.Ruling{Text: "No subjects.", Against: "deprel=nsubj"}, ""))
	if found := must(ann.Check(t.Context(), []treebank.Ruling{made})); len(found) != 1 || found[0].SentID != "s2" {
		t.Errorf("ann is shown %v", found)
	}
}

func TestARulingOutlivesTheSplitOfItsSentenceAndKeepsItsBlindness(t *testing.T) {
	b := newBook(t, "Owls", "Frogs")
	must(b.Add(treebank.Ruling{Text: "Birds are subjects.", Word: 1}, "s1"))
	lead := sitting.Begin(b.Project, "lead", campaign.Adjudicator)
	defer lead.Close()
	must(lead.Split(must(b.Project.Find("s1"))[0], 3))
	ann := Book{b.Project, "ann"}
	if all := must(ann.All()); len(all) != 1 || all[0].Example.Text() != "Owls hoot now" {
		t.Fatalf("got %v", all)
	}
	must(b.Project.Assign(t.Context(), campaign.AssignOptions{Names: []string{"ann"}, Where: []string{"sent_id=s1b"}}))
	if all := must(ann.All()); len(all) != 0 {
		t.Errorf("blind on a part, ann is shown %v", all)
	}
}

func TestGoldThatContradictsARulingIsNoExample(t *testing.T) {
	b := newBook(t, "Owls", "Frogs")
	must(b.Add(treebank.Ruling{Text: "They are addressed.", Form: "owls", Label: "vocative"}, ""))
	if markdown, _ := written(t, b); strings.Contains(markdown, "(s1)") || !strings.Contains(markdown, "(s2)") {
		t.Errorf("the manual is\n%s", markdown)
	}
}
