package parser_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/internal/testenv/hub"
	"rehang/parser"
)

const tinyID = "sample/tiny"

// serve offers a tiny encoder from a stand-in Hub, and gives the test empty caches.
func serve(t *testing.T) (*hub.Server, map[string][]byte) {
	files := hub.Encoder("bert", 1)
	other := map[string][]byte{"config.json": []byte(`{"model_type": "gpt2"}`), "model.safetensors": {0}, "vocab.txt": {0}}
	bare := map[string][]byte{"config.json": files["config.json"], "vocab.txt": files["vocab.txt"]}
	server := hub.Serve(t, map[string]map[string][]byte{tinyID: files, "sample/gpt": other, "sample/bare": bare})
	server.Use(t)
	return server, files
}

func fetch(ctx context.Context, name string) error {
	download, err := parser.FindEncoder(ctx, name)
	if download == nil {
		return err
	}
	return download.Fetch(ctx, nil)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func reloaded(m *parser.Model) *parser.Model { return must(parser.Read(bytes.NewReader(bytesOf(m)))) }

func TestEncoderIsFetchedOnlyOnRequestAndOnce(t *testing.T) {
	server, files := serve(t)
	_, err := parser.OpenEncoder(tinyID)
	if missing, ok := errors.AsType[*parser.NotFetchedError](err); !ok || missing.Name != tinyID || server.Requests() != nil {
		t.Fatalf("before fetching: %v", err)
	}
	download, last := must(parser.FindEncoder(t.Context(), tinyID)), int64(0)
	if want := len(files["model.safetensors"]) + len(files["vocab.txt"]); download.Bytes != int64(want) {
		t.Errorf("the size is given as %d, want %d", download.Bytes, want)
	}
	must(0, download.Fetch(t.Context(), func(done, _ int64) { last = done }))
	server.Requests()
	must(0, fetch(t.Context(), tinyID))
	if name := must(parser.OpenEncoder(tinyID)).Name(); name != tinyID+"@"+hub.Commit || last != download.Bytes || server.Requests() != nil {
		t.Errorf("once fetched it is %s, after progress to %d of %d", name, last, download.Bytes)
	}
	cached := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--sample--tiny", "snapshots", hub.Commit, "model.safetensors")
	if !bytes.Equal(must(os.ReadFile(cached)), files["model.safetensors"]) {
		t.Error("the weights are not where Hugging Face's libraries look")
	}
}

func TestBrokenDownloadIsResumed(t *testing.T) {
	server, files := serve(t)
	const arrived = 5000
	server.Meddle = func(w http.ResponseWriter, r *http.Request, weights []byte) {
		if r.Header.Get("Range") != "" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		must(w.Write(weights[:arrived]))
	}
	wantError(t, fetch(t.Context(), tinyID), "the next try goes on from what has arrived")
	_, err := parser.OpenEncoder(tinyID)
	wantError(t, err, "is not on this machine")

	server.Meddle = nil
	download := must(parser.FindEncoder(t.Context(), tinyID))
	server.Requests()
	must(0, download.Fetch(t.Context(), nil))
	if requests := server.Requests(); download.Bytes != int64(len(files["model.safetensors"])-arrived) || !strings.HasSuffix(requests[0], fmt.Sprintf("bytes=%d-", arrived)) {
		t.Errorf("%d bytes were fetched again, by %q", download.Bytes, requests)
	}
	must(parser.OpenEncoder(tinyID))
}

func TestDamagedDownloadIsThrownAway(t *testing.T) {
	server, _ := serve(t)
	server.Meddle = func(w http.ResponseWriter, r *http.Request, weights []byte) {
		hub.Send(w, r, slices.Replace(slices.Clone(weights), 9000, 9001, ^weights[9000]))
	}
	wantError(t, fetch(t.Context(), tinyID), "its checksum is wrong")
	server.Meddle = nil
	must(0, fetch(t.Context(), tinyID))
	must(parser.OpenEncoder(tinyID))
}

func TestFindEncoderRefuses(t *testing.T) {
	server, _ := serve(t)
	for name, want := range map[string]string{
		"sample/gpt":    `its architecture is "gpt2"`,
		"sample/bare":   "no model.safetensors",
		"sample/absent": "no config.json",
		"../no/folder":  "is not a folder",
	} {
		wantError(t, fetch(t.Context(), name), want)
	}
	if requests := strings.Join(server.Requests(), "\n"); strings.Contains(requests, "gpt/resolve/"+hub.Commit+"/model") {
		t.Errorf("the weights of another architecture were asked for:\n%s", requests)
	}
	t.Setenv("HF_HUB_OFFLINE", "1")
	wantError(t, fetch(t.Context(), tinyID), "HF_HUB_OFFLINE")
	if requests := server.Requests(); requests != nil {
		t.Errorf("offline, it asked for %q", requests)
	}
}

func TestModelBringsItsEncoderAndRefusesOtherWeights(t *testing.T) {
	_, files := serve(t)
	dir, moved := hub.Folder(t, files), must(parser.OpenEncoder(hub.Folder(t, files)))
	m := train(sample.Gold(), parser.Options{Encoder: must(parser.OpenEncoder(dir))})
	want := must(m.Analyze(unseen())).Tree(nil)
	if got := must(reloaded(m).Analyze(unseen())).Tree(nil); !slices.Equal(got, want) || m.EncoderName() != dir {
		t.Errorf("once loaded, with %s: got %v, want %v", m.EncoderName(), got, want)
	}
	if heir := train(sample.Gold()[:3], parser.Options{Start: reloaded(m)}); heir.EncoderName() != dir {
		t.Errorf("a model that goes on from it has the encoder %q", heir.EncoderName())
	}

	must(0, os.Remove(filepath.Join(dir, "model.safetensors")))
	must(0, hub.Write(dir, hub.Encoder("bert", 2)))
	s := unseen()
	if err := reloaded(m).Parse(t.Context(), []*conllu.Sentence{s}, parser.ParseOptions{}); !errors.Is(err, parser.ErrOtherEncoder) || s.String() != unseen().String() {
		t.Errorf("with other weights: %v, and\n%v", err, s)
	}
	_, err := parser.Train(t.Context(), []parser.Corpus{{Sentences: sample.Gold()}}, parser.Options{Start: m, Encoder: must(parser.OpenEncoder(dir))})
	if !errors.Is(err, parser.ErrOtherEncoder) {
		t.Errorf("going on with other weights: %v", err)
	}
	if got := must(must(reloaded(m).WithEncoder(moved)).Analyze(unseen())).Tree(nil); !slices.Equal(got, want) {
		t.Errorf("with the weights moved: got %v, want %v", got, want)
	}
}

// A starter knows no words, so whatever it learns comes through the encoder.
func TestStarterLearnsFromVectorsAlone(t *testing.T) {
	_, files := serve(t)
	gold := slices.Repeat(sample.Gold()[:12], 4)
	starter := reloaded(train(gold, parser.Options{Encoder: must(parser.OpenEncoder(hub.Folder(t, files))), Starter: true}))
	if score := must(starter.Score(t.Context(), gold)); score.UPOS.F1() < 80 || !starter.IsStarter() || starter.Coverage(gold) > 0 {
		t.Errorf("the starter has UPOS %.1f, and knows %.2f of the words", score.UPOS.F1(), starter.Coverage(gold))
	}
	s := words("Cathod", "Cymru")
	for _, w := range parsed(t, starter, []*conllu.Sentence{s}, parser.ParseOptions{})[0].Words {
		if !strings.EqualFold(w.Lemma, w.Form) {
			t.Errorf("the lemma of %s is %q", w.Form, w.Lemma)
		}
	}
	if heir := train(gold[:2], parser.Options{Start: starter}); heir.IsStarter() || heir.Coverage(gold[:2]) < 1 {
		t.Error("a model that goes on from the starter learns no words")
	}
}

func TestCoverageOfAnUnknownScript(t *testing.T) {
	_, files := serve(t)
	encoder := must(parser.OpenEncoder(hub.Folder(t, files)))
	if got := encoder.Coverage([]*conllu.Sentence{words("Cath", "ⲉⲙⲟⲩ", "ⲡ", "ⲛ", "12", "!")}); got != 0.25 {
		t.Errorf("got %v", got)
	}
}

func TestSentencesAreEncodedOnce(t *testing.T) {
	_, files := serve(t)
	encoder, gold := must(parser.OpenEncoder(hub.Folder(t, files))), sample.Gold()[:10]
	file := filepath.Join(t.TempDir(), "vectors")
	remember := func(sentences []*conllu.Sentence) (_ *parser.Encoder, encoded bool) {
		e := must(encoder.Remember(t.Context(), sentences, parser.MemoryOptions{File: file, Progress: func(float64) { encoded = true }}))
		return e, encoded
	}
	_, first := remember(gold)
	recalled, second := remember(gold)
	if !first || second {
		t.Errorf("encoded the first time: %v; the second: %v", first, second)
	}
	want := bytesOf(train(gold, parser.Options{Encoder: encoder, Workers: 1}))
	if !bytes.Equal(bytesOf(train(gold, parser.Options{Encoder: recalled})), want) {
		t.Error("vectors from the file give another model")
	}
	data := must(os.ReadFile(file))
	data[len(data)/2]++
	must(0, os.WriteFile(file, data, 0o666))
	if mended, again := remember(gold); !again || !bytes.Equal(bytesOf(train(gold, parser.Options{Encoder: mended})), want) {
		t.Error("a damaged file is believed")
	}
}

// The paradigm is wide, or else its one gap would teach that a case and a number exclude each other.
func TestUnseenBundleCanComeOut(t *testing.T) {
	const unseen = "Case=Abl|Number=Plur"
	var gold, asked []*conllu.Sentence
	for stem := range strings.FieldsSeq("talo kala kivi puu maa yö tie suo") {
		for _, number := range [][2]string{{"x", "Sing"}, {"z", "Dual"}, {"w", "Tri"}, {"b", "Pauc"}, {"q", "Plur"}} {
			for _, ending := range [][2]string{{"ssi", "Ine"}, {"llo", "Ade"}, {"ksy", "Tra"}, {"nne", "Ess"}, {"hva", "Ill"}, {"rtu", "Abl"}} {
				w := conllu.Word{Form: number[0] + stem + ending[0], UPOS: "NOUN", Feats: "Case=" + ending[1] + "|Number=" + number[1], Deprel: "root"}
				s := &conllu.Sentence{Words: []conllu.Word{w}}
				if w.Feats == unseen {
					asked = append(asked, s)
				} else {
					gold = append(gold, s)
				}
			}
		}
	}
	right := 0
	for _, s := range parsed(t, train(slices.Repeat(gold, 8), parser.Options{}), asked, parser.ParseOptions{}) {
		if s.Words[0].Feats == unseen {
			right++
		}
	}
	if right < len(asked)/2 {
		t.Errorf("%d of %d forms are %s", right, len(asked), unseen)
	}
}

func TestMaskedFormsAreRefused(t *testing.T) {
	masked := edited(func(w *conllu.Word) { w.Form = "_" })
	if _, err := parser.Train(t.Context(), []parser.Corpus{{Sentences: masked}}, parser.Options{}); !errors.Is(err, parser.ErrMasked) {
		t.Errorf("got %v", err)
	}
}
