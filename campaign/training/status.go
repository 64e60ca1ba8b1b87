package training

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"rehang/campaign"
	"rehang/internal/report"
)

// A ParserStatus says which model a project uses, and why.
type ParserStatus struct {
	Model   string `json:"model"`   // "" for none
	Encoder string `json:"encoder"` // the model's
	Why     string `json:"why"`
	Due     int    `json:"retrains_at"` // sentences of gold; 0 for never
}

// StatusOf finds which model a project uses, and why.
func StatusOf(ctx context.Context, p *campaign.Project, status *campaign.Status) (ParserStatus, error) {
	c, err := Choose(ctx, p)
	if err != nil {
		return ParserStatus{}, err
	}
	s := ParserStatus{Model: c.Version, Encoder: c.Encoder, Due: Due(p, status.Models)}
	setting, t := p.Settings.Train.Encoder, c.Training
	_, lack := Encoder(p)
	switch {
	case c.Lack != nil:
		s.Why = fmt.Sprintf("The %s model cannot be used, as %v.", c.PassedOver, c.Lack)
	case lack != nil:
		s.Why = fmt.Sprintf("Training has to do without an encoder, as %v.", lack)
	case c.Version != "" && behind(p, status.Models):
		s.Why = "The standard has changed since it was trained. Its parses pass through the lasting rewrites, but its hints in the editor do not."
	case t == nil && c.Version == "":
		s.Why = "No built-in model suits this project, and it has not trained one."
	case t == nil:
		s.Why = "It serves until the project has trained a better one."
	case t.Encoder == "" && t.Other != nil && t.Other.Encoder == setting:
		s.Why = fmt.Sprintf("It made fewer errors than a model with the encoder %s.", setting)
	case t.Encoder != setting:
		s.Why = fmt.Sprintf("The settings have the encoder %s: 'rehang train' tries that, and adopts it if it is better.", cmp.Or(setting, campaign.NoEncoder))
	case t.Errors < t.ErrorsAgainst:
		s.Why = "It made fewer errors than the model before it, on gold that neither had seen."
	default:
		s.Why = "It is the last that was adopted."
	}
	return s, nil
}

// Text words the status of a project with so many sentences of gold.
func (s ParserStatus) Text(gold int) string {
	text := "No model is in use. "
	if s.Encoder != "" {
		text = fmt.Sprintf("The %s model is in use, with the encoder %s. ", s.Model, s.Encoder)
	} else if s.Model != "" {
		text = fmt.Sprintf("The %s model is in use, with no encoder. ", s.Model)
	}
	switch {
	case s.Due > gold:
		return fmt.Sprintf("%s%s An open editor retrains at %s of gold.", text, s.Why, report.Count(s.Due, "sentence"))
	case s.Due > 0:
		return text + s.Why + " A retraining is due: an open editor does it as gold comes in, and so does 'rehang train'."
	}
	return text + s.Why
}

// ProposesAtImport reports whether treeless CoNLL-U is parsed as soon as it is in:
// a project that has an encoder has asked for that.
func ProposesAtImport(ctx context.Context, p *campaign.Project) bool {
	if encoder, _ := Encoder(p); encoder == nil {
		return false
	}
	c, err := Choose(ctx, p)
	return err == nil && c.Version != ""
}

// AdviseOnTreeless says how sentences can come by trees.
func AdviseOnTreeless(ctx context.Context, p *campaign.Project) string {
	switch c, err := Choose(ctx, p); {
	case err == nil && c.Version != "":
		return "'rehang parse' proposes trees, or they can be built by hand."
	case err == nil && c.Lack != nil:
		return fmt.Sprintf("They can be built by hand.\nThe %s model cannot be used, as %v. Then 'rehang parse' proposes trees.", c.PassedOver, c.Lack)
	}
	return "They can be built by hand; once there is some gold, 'rehang train' makes a parser for the rest."
}

// On fewer words than enoughWords, a score may be out by five points or more.
const enoughWords = 300

// Describe words the outcome of a training, in lines for the person who asked for it.
func Describe(t *campaign.Training, took time.Duration) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	how := ""
	if t.Encoder != "" {
		how = ", with the encoder " + t.Encoder
	}
	if t.Start != "" {
		how += ", starting from the " + t.Start + " model"
	}
	line("Trained model v%d on %s of gold in %v%s.", t.Number, report.Count(t.Gold.Sentences, "sentence"), took.Round(100*time.Millisecond), how)
	scores := func(las, errors float64) string {
		if t.HeldOut.Words < enoughWords {
			return fmt.Sprintf("LAS %.0f and %.0f errors in 100 words", las, errors)
		}
		return fmt.Sprintf("LAS %.2f and %.1f errors in 100 words", las, errors)
	}
	switch held := report.Count(t.HeldOut.Words, "word"); {
	case t.HeldOut.Words == 0:
		line("No gold is held out, so the model is untested.")
	case t.HeldOut.Words < enoughWords:
		line("On %s held out, too few to go by: UAS %.0f, %s.", held, t.UAS, scores(t.LAS, t.Errors))
	default:
		line("On %s held out: UAS %.2f, %s.", held, t.UAS, scores(t.LAS, t.Errors))
	}
	if other := t.Other; other != nil && other.Encoder == "" {
		line("A %s model with no encoder did no better there: %s.", other.Preset, scores(other.LAS, other.Errors))
	} else if other != nil {
		line("It has no encoder, as a model with %s did worse there: %s.", other.Encoder, scores(other.LAS, other.Errors))
	}
	old, use := scores(t.Against, t.ErrorsAgainst), "is now in use"
	if t.Standby {
		use += " wherever the encoder is missing"
	}
	if t.AllGold {
		use = "has now learned from the held-out gold too, and " + use
	}
	switch {
	case !t.Adopted && t.Errors < t.ErrorsAgainst && t.LAS >= t.Against:
		line("The model in use scores %s there, and stays: so small a gain may be chance.", old)
	case !t.Adopted:
		line("The model in use scores %s there, and stays.", old)
	case t.Against+t.ErrorsAgainst > 0:
		line("It replaces a model that scores %s there.", old)
		fallthrough
	default:
		line("It %s. Next: rehang parse", use)
	}
	return text.String()
}
