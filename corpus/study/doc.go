// Package study runs experiments on a corpus.
//
//   - [Contrast] compares corpora by tag, relation and constituent, and [Mix]
//     asks what adding one to another's training data gains: tables 1 and 3 of
//     Silveira et al. (LREC 2014).
//   - [LabelAuthors] labels texts by their authors' first names, and [Groups] asks
//     whether a parser does better on a group's text for having been trained on
//     it: the method of Garimella, Banea, Hovy and Mihalcea (ACL 2019).
//
// A study that trains first draws all its runs from its seed. A [Runner] then does
// those whose outcome is not yet on disk, so that an interrupted study, or one
// shared among machines, ends with the same figures. Each result marshals to
// JSON, and has a Report method that lays it out for people.
package study
