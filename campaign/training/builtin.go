package training

import (
	"slices"
	"strings"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// A BuiltIn is a model that comes with the program.
type BuiltIn struct {
	Name    string // for the command line
	Version string // for a project's records
	Scheme  string // of its trees
	Encoder string
	Load    func() (*parser.Model, error)
}

// The built-in models.
var (
	English        = &BuiltIn{"english", layers.BuiltIn, scheme.UD, "", parser.English}
	EnglishLarge   = &BuiltIn{"english-large", "built-in english-large", scheme.UD, parser.EnglishEncoder, parser.EnglishLarge}
	Multilingual   = &BuiltIn{"multilingual", "built-in multilingual", scheme.UD, parser.MultilingualEncoder, parser.Multilingual}
	EnglishSD      = &BuiltIn{"english-sd", "built-in english-sd", scheme.SD, "", parser.EnglishSD}
	EnglishLargeSD = &BuiltIn{"english-large-sd", "built-in english-large-sd", scheme.SD, parser.EnglishEncoder, parser.EnglishLargeSD}

	BuiltIns = []*BuiltIn{English, EnglishLarge, Multilingual, EnglishSD, EnglishLargeSD}
)

// EnglishIn returns the built-in English model with no encoder that is nearest to a scheme.
func EnglishIn(s *scheme.Scheme) *BuiltIn {
	if s.Base == scheme.SD {
		return EnglishSD
	}
	return English
}

// starterFor returns the built-in model that rests on the project's encoder, or nil.
func starterFor(p *campaign.Project) *BuiltIn {
	starters := []*BuiltIn{Multilingual, EnglishLarge}
	if p.Scheme.Base == scheme.SD {
		starters[1] = EnglishLargeSD
	}
	if i := slices.IndexFunc(starters, func(b *BuiltIn) bool { return b.Encoder == p.Settings.Train.Encoder }); i >= 0 {
		return starters[i]
	}
	// A Hub id or a folder may have the very same weights.
	if encoder, _ := Encoder(p); encoder != nil {
		for _, b := range starters {
			if model, err := b.Load(); err == nil && restsOn(model, encoder) {
				return b
			}
		}
	}
	return nil
}

// restsOn reports whether a model was trained on an encoder's weights or, given nil, on none.
func restsOn(model *parser.Model, encoder *parser.Encoder) bool {
	if encoder == nil {
		return model.EncoderName() == ""
	}
	_, err := model.WithEncoder(encoder)
	return err == nil
}

// IsEnglish reports whether a language code, such as en-GB, is for English.
func IsEnglish(code string) bool {
	language, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(code, "_", "-")), "-")
	return slices.Contains([]string{"en", "eng", "english"}, language)
}

// suits reports whether the model's trees are worth showing on a project's text.
func (b *BuiltIn) suits(p *campaign.Project, sample Sampler) (bool, error) {
	switch language := p.Settings.Language; {
	case p.Scheme.Base != b.Scheme:
		return false, nil
	case b == Multilingual: // on English, the model that is made for it does better
		english, err := inEnglish(p, sample)
		if english || err != nil {
			return false, err
		}
		return readable(p, sample)
	case b.Encoder == "":
		return inEnglish(p, sample)
	default:
		return language == "" || IsEnglish(language), nil
	}
}

// inEnglish goes by the project's language or, if it names none, by its text.
func inEnglish(p *campaign.Project, sample Sampler) (bool, error) {
	if p.Settings.Language != "" {
		return IsEnglish(p.Settings.Language), nil
	}
	model, err := English.For(sample)
	return model != nil, err
}

// readable reports whether the project's encoder knows the script of a text, or may.
func readable(p *campaign.Project, sample Sampler) (bool, error) {
	encoder, _ := Encoder(p)
	if encoder == nil {
		return true, nil
	}
	sentences, err := sample(sampleSize)
	return len(sentences) == 0 || reads(encoder, sentences), err
}

func reads(e *parser.Encoder, sentences []*conllu.Sentence) bool { return e.Coverage(sentences) >= 0.5 }

// sampleSize is how many sentences tell a text's language.
const sampleSize = 200

// A Sampler returns up to n sentences of a text.
type Sampler = func(n int) ([]*conllu.Sentence, error)

// For returns the model if it knows most of the words of a text, and otherwise nil.
func (b *BuiltIn) For(sample Sampler) (*parser.Model, error) {
	const most = 0.6
	sentences, err := sample(sampleSize)
	if err != nil {
		return nil, err
	}
	model, err := b.Load()
	if err != nil || model.Coverage(sentences) < most {
		return nil, err
	}
	return model, nil
}
