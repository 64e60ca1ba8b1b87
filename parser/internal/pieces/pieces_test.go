package pieces

import (
	"strings"
	"testing"
	"testing/fstest"
)

// The real tokenisers are compared with the reference in package transformer.
const (
	unigramFile = `{"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"}, "added_tokens": [{"id": 9, "content": "@user"}],
		"model": {"vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -2], ["▁fi", -3], ["n", -3], ["▁f", -2], ["in", -5], [",", -1]]}}`
	bpeVocab  = `{"<s>": 0, "</s>": 1, "<unk>": 2, "Ġ": 3, "a": 4, "b": 5, "ab": 6, "Ġa": 7, "'": 8, "s": 9, "'s": 10, "Ã": 11, "©": 12}`
	bpeMerges = "#version: 0.2\na b\nĠ a\n' s\n"
	bpeFile   = `{"pre_tokenizer": {"type": "ByteLevel"}, "model": {"vocab": ` + bpeVocab + `, "merges": [["a", "b"], "Ġ a", "' s"]}}`
	wordList  = "[UNK]\r\n[CLS]\r\n[SEP]\r\nun\r\n##do\r\n##d\r\n-\r\ne\r\nUn\r\n"
)

func folder(namesAndTexts ...string) fstest.MapFS {
	dir := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		dir[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return dir
}

func open(dir fstest.MapFS) (*Tokenizer, error) {
	spec, err := Read(dir)
	if err != nil {
		return nil, err
	}
	return New(spec)
}

func TestAppend(t *testing.T) {
	unigram, bpe, early := folder("tokenizer.json", unigramFile), folder("tokenizer.json", bpeFile), folder("vocab.json", bpeVocab, "merges.txt", bpeMerges)
	small, cased := folder("vocab.txt", wordList), folder("vocab.txt", wordList, Settings, `{"do_lower_case": false}`)
	for _, c := range []struct {
		dir    fstest.MapFS
		word   string
		spaced bool
		want   string
	}{
		{unigram, "ﬁn", true, "▁fi n"},
		{unigram, "fin  fin", true, "▁fi n ▁fi n"},
		{unigram, "ⲛⲧn", true, "▁ <unk> n"},
		{unigram, ",", true, "▁ ,"},
		{unigram, ",", false, ","},
		{unigram, "@user,", false, "@user ,"},
		{unigram, "<s>", false, "<unk>"},
		{bpe, "aba", true, "Ġ ab a"},
		{bpe, "a's", true, "Ġa 's"},
		{bpe, "é", false, "Ã ©"},
		{early, "aab", true, "Ġa ab"},
		{small, "Undod-É", true, "un ##do ##d - e"},
		{small, "undox", true, "[UNK]"},
		{small, "\u200b", true, ""},
		{cased, "Undo", true, "Un ##do"},
	} {
		tokenizer, err := open(c.dir)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, id := range tokenizer.Append(nil, c.word, c.spaced) {
			got = append(got, tokenizer.spec.Vocab[id])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q is cut into %q, want %q", c.word, got, c.want)
		}
	}
}

func TestUnknownStepIsRefusedByName(t *testing.T) {
	_, err := open(folder("tokenizer.json", strings.Replace(unigramFile, "NFKC", "Nmt", 1)))
	if err == nil || !strings.Contains(err.Error(), `"Nmt"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(unigramFile, "ﬁn @user")
	f.Add(bpeFile, "a's  \xff")
	f.Add(strings.Replace(unigramFile, `"NFKC"`, `"Precompiled", "precompiled_charsmap": "CAAAAAAEAABhAQAAeAA="`, 1), "a")
	f.Fuzz(func(t *testing.T, file, word string) {
		tokenizer, err := open(folder("tokenizer.json", file))
		if err != nil {
			return
		}
		for _, id := range tokenizer.Append(nil, word, true) {
			if id < 0 || int(id) >= tokenizer.Size() {
				t.Fatalf("the id %d is outside the vocabulary", id)
			}
		}
	})
}
