package study

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"rehang/agreement"
	"rehang/internal/report"
)

// Topics checks whether the groups write about the same things. If they do not,
// a difference between them may be one of topic.
type Topics struct {
	Words    [][]string           `json:"words"`  // the likeliest of each topic
	Shares   map[string][]float64 `json:"shares"` // by group: the mean of its documents' proportions
	Overlaps []Overlap            `json:"overlaps"`
}

// An Overlap is Pearson's r between the topic shares of two groups.
type Overlap struct {
	Groups [2]string     `json:"groups"`
	R      report.Number `json:"r"`
	// Low and High bound 95% of the values of r when the documents are dealt out
	// to the groups at random.
	Low  report.Number `json:"shuffled_low"`
	High report.Number `json:"shuffled_high"`
}

// The settings of the topic model. The number of topics is the paper's; the
// priors are customary for texts of some hundred words.
const (
	topicCount  = 10
	topicPrior  = 0.1
	wordPrior   = 0.01
	topicSweeps = 200
)

// findTopics models the lower-cased content words of all labelled documents. A
// document with text of several groups counts as one for each. It returns nil if
// a group has no content words.
func findTopics(groups [][]*text, names []string, rng *rand.Rand) *Topics {
	var docs [][]int
	var groupOf []int
	var vocabulary []string
	wordIDs, docIDs := make(map[string]int), make(map[[2]int]int)
	for g, texts := range groups {
		for _, t := range texts {
			for _, w := range t.Words {
				if !slices.Contains([]string{"NOUN", "PROPN", "VERB", "ADJ", "ADV"}, w.UPOS) {
					continue
				}
				form := strings.ToLower(w.Form)
				id, d := number(wordIDs, form), number(docIDs, [2]int{g, t.doc})
				if id == len(vocabulary) {
					vocabulary = append(vocabulary, form)
				}
				if d == len(docs) {
					docs, groupOf = append(docs, nil), append(groupOf, g)
				}
				docs[d] = append(docs[d], id)
			}
		}
		if !slices.Contains(groupOf, g) {
			return nil
		}
	}
	m := fitTopics(docs, len(vocabulary), rng)
	topics := &Topics{Shares: make(map[string][]float64)}
	for k := range topicCount {
		topics.Words = append(topics.Words, m.likeliest(k, vocabulary))
	}
	shares := m.shares(groupOf, len(groups))
	for a := range groups {
		topics.Shares[names[a]] = shares[a]
		for b := a + 1; b < len(groups); b++ {
			draws := make([]float64, agreement.Resamples)
			for i := range draws {
				shuffle(groupOf, rng)
				dealt := m.shares(groupOf, len(groups))
				draws[i] = pearson(dealt[a], dealt[b])
			}
			low, high := agreement.Interval(draws)
			r := pearson(shares[a], shares[b])
			topics.Overlaps = append(topics.Overlaps, Overlap{[2]string{names[a], names[b]}, report.Number(r), report.Number(low), report.Number(high)})
		}
	}
	return topics
}

// A topicModel counts the words assigned to each topic.
type topicModel struct {
	byDoc, byWord [][topicCount]float64
	total         [topicCount]float64
}

// fitTopics is latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths
// and Steyvers 2004).
func fitTopics(docs [][]int, vocabulary int, rng *rand.Rand) *topicModel {
	m := &topicModel{byDoc: make([][topicCount]float64, len(docs)), byWord: make([][topicCount]float64, vocabulary)}
	count := func(d, word int, topic uint8, n float64) {
		m.byDoc[d][topic] += n
		m.byWord[word][topic] += n
		m.total[topic] += n
	}
	assigned := make([][]uint8, len(docs))
	for d, words := range docs {
		for i, word := range words {
			assigned[d] = append(assigned[d], uint8(rng.IntN(topicCount)))
			count(d, word, assigned[d][i], 1)
		}
	}
	for range topicSweeps {
		for d, words := range docs {
			for i, word := range words {
				count(d, word, assigned[d][i], -1)
				var upTo [topicCount]float64
				sum := 0.0
				for k := range upTo {
					sum += (m.byDoc[d][k] + topicPrior) * (m.byWord[word][k] + wordPrior) / (m.total[k] + wordPrior*float64(vocabulary))
					upTo[k] = sum
				}
				k, _ := slices.BinarySearch(upTo[:], rng.Float64()*sum)
				assigned[d][i] = uint8(k)
				count(d, word, uint8(k), 1)
			}
		}
	}
	return m
}

// shares returns, for each group, the mean of its documents' topic proportions.
func (m *topicModel) shares(groupOf []int, groups int) [][]float64 {
	shares, docs := make([][]float64, groups), make([]float64, groups)
	for g := range shares {
		shares[g] = make([]float64, topicCount)
	}
	for _, g := range groupOf {
		docs[g]++
	}
	for d, counts := range m.byDoc {
		g, size := groupOf[d], topicCount*(mean(counts[:])+topicPrior)
		for k, n := range counts {
			shares[g][k] += (n + topicPrior) / size / docs[g]
		}
	}
	return shares
}

// likeliest returns the words that say most about a topic: those that are common
// in it and rare in the others.
func (m *topicModel) likeliest(topic int, vocabulary []string) (words []string) {
	weight := func(id int) float64 { return m.byWord[id][topic] * m.byWord[id][topic] / mean(m.byWord[id][:]) }
	var ids []int
	for id := range vocabulary {
		if m.byWord[id][topic] > 0 {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	for _, id := range ids[:min(len(ids), 6)] {
		words = append(words, vocabulary[id])
	}
	return words
}
