package transformer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"rehang/parser/internal/mat"
)

// The files of a model, beside its tokeniser's.
const (
	ConfigFile  = "config.json"
	WeightsFile = "model.safetensors"
)

// A Config is what config.json says of a model.
type Config struct {
	Family     string  `json:"model_type"`
	Layers     int     `json:"num_hidden_layers"`
	Hidden     int     `json:"hidden_size"`
	Heads      int     `json:"num_attention_heads"`
	Inner      int     `json:"intermediate_size"`
	Embed      int     `json:"embedding_size"` // in ELECTRA, which may then project to Hidden
	Positions  int     `json:"max_position_embeddings"`
	Pad        int     `json:"pad_token_id"`
	Epsilon    float64 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	Positional string  `json:"position_embedding_type"`
	Decoder    bool    `json:"is_decoder"`
}

// families are the values of model_type that name this architecture.
var families = []string{"bert", "electra", "roberta", "xlm-roberta", "camembert"}

// ParseConfig reads config.json, and refuses a model of another architecture.
func ParseConfig(data []byte) (Config, error) {
	c := Config{Positions: 512, Pad: 1, Epsilon: 1e-12, Activation: "gelu", Positional: "absolute"}
	err := json.Unmarshal(data, &c)
	if !slices.Contains(families, c.Family) && (err == nil || c.Family != "") {
		return c, fmt.Errorf("its architecture is %q, and rehang runs BERT, RoBERTa, XLM-R and ELECTRA", c.Family)
	}
	if c.Family != "electra" || c.Embed == 0 {
		c.Embed = c.Hidden
	}
	const most = 1 << 16
	switch sizes := []int{c.Layers, c.Hidden, c.Heads, c.Inner, c.Embed, c.Positions, c.Pad + 1}; {
	case err != nil:
		return c, fmt.Errorf("%s: %w", ConfigFile, err)
	case slices.Min(sizes) < 1 || slices.Max(sizes) > most || c.Hidden%c.Heads != 0 || c.window() < 4:
		return c, fmt.Errorf("%s gives sizes that no model can have", ConfigFile)
	case c.Positional != "absolute":
		return c, fmt.Errorf("its positions are %q, and rehang runs only absolute ones", c.Positional)
	case !strings.HasPrefix(c.Activation, "gelu") && c.Activation != "relu":
		return c, fmt.Errorf("its activation is %q, and rehang runs only gelu and relu", c.Activation)
	case c.Decoder:
		return c, fmt.Errorf("it is a %s decoder, not an encoder", c.Family)
	}
	c.Epsilon = cmp.Or(c.Epsilon, 1e-12)
	return c, nil
}

// firstPosition returns the row of the table of positions for a sentence's opening mark.
func (c *Config) firstPosition() int {
	if c.Family == "bert" || c.Family == "electra" {
		return 0
	}
	return c.Pad + 1
}

// window returns the most pieces that are read at once, beside the two marks.
func (c *Config) window() int { return min(c.Positions-c.firstPosition(), 512) - 2 }

// headWidth returns the number of columns that hold a head's queries, keys or values.
func (c *Config) headWidth() int { return mat.Pad(c.Hidden / c.Heads) }

// padded rounds a width up to what an eight-bit product needs.
func padded(width int) int { return (width + mat.Group - 1) / mat.Group * mat.Group }
