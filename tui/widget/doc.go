// Package widget has the parts that every screen is built from.
//
// A screen has one [Keymap], a table of Bubbles bindings that feeds dispatch, the
// footer, the help and docs/keys.md. Headers, footers and the pages of a [Pager]
// are Lip Gloss and Bubbles, laid out in a [Window]. Corpus text, and the line of an
// [Input], are set on a [draw.Grid] instead. Either way, users' text passes through
// [draw.Visible]. A [Frame] puts the parts together for a screen with no layout of its own.
package widget
