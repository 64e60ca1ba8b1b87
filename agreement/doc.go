// Package agreement compares dependency annotations: a system with gold, and
// annotators with each other.
//
// There are three ways in, and all count words by the same rules:
//
//   - [Tally.Add] scores one sentence against another with the same words.
//   - [Evaluate] scores a corpus against gold with every measure of the CoNLL
//     2018 shared task, even where the two divide the text into other words or
//     sentences. [Compare] tests whether one system is better than another.
//   - [Measure] gives the agreement of any number of annotators: attachment
//     scores, lemmas, features, kappa and tree alpha, with intervals, breakdowns
//     and confusions.
//     [Items] makes its input from a [Corpus] for each annotator.
//
// Only syntactic words count, not multiword tokens or empty nodes. LAS cuts
// labels at the first colon and counts punctuation, as the UD scorer does;
// LASFull and LA compare whole labels. Unlike that scorer, the package also
// scores trees with several roots or a cycle. A word with no head is never
// attached correctly. Percentages run from 0 to 100.
package agreement
