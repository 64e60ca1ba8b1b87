// Package converter turns Penn Treebank trees into Stanford Dependencies (SD)
// or Universal Dependencies (UD), after Silveira et al. 2014, section 5.
//
// A tree passes through six stages:
//
//  1. Read (read.go). It is copied, with what its function tags, indices and
//     traces say.
//  2. Prepare (gaps.go, prepare.go). Moved phrases go back to their gaps, and
//     flat phrases, names and signatures get the structure that the rules need.
//  3. Find heads (label.go), by the Tregex patterns of rules/heads.rules.
//  4. Label (label.go), by those of rules/labels.rules. That gives SD, from
//     which UD is derived (ud.go); [ToUD] does the same with no Penn tree.
//  5. Correct (correct.go), with what [Learn] took from gold trees, and mend
//     what the scheme forbids (conform.go).
//  6. Enhance (enhance.go), on request: long-distance arcs in DEPS.
//
// Every arc knows the rule that made it, so [Converter.Feedback] can say which
// rules annotators had to correct, and what a change to them would do.
//
// The built-in learned data comes from GUM and EWT; learned/README.md has
// the credit and the licence.
package converter
