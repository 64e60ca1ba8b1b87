// Package query finds structures in dependency trees, in the language of Grew
// (https://grew.fr) or a shorthand for one word. Package grew has the rules.
//
// # Requests
//
//	request  = { ("pattern" | "with" | "without") "{" clauses "}" | "global" "{" globals "}" }
//	clause   = NODE "[" tests "]" { "|" "[" tests "]" }
//	         | [EDGE ":"] (NODE | "*") ("->" | "-[" label "]->") (NODE | "*")
//	         | NODE "->>" NODE
//	         | NAME ("<" | "<<" | ">" | ">>" | "><" | "<>") NAME
//	         | term ("=" | "<>") (values | term) | term ("<" | "<=" | "≤" | ">" | ">=" | "≥") (NUMBER | term)
//	         | ["!"] term | "global." shape
//	tests    = { test { "/" test } [","] }
//	test     = FEATURE [("=" | "<>") (values | term)] | "!" FEATURE
//	label    = ["^"] values | { test [","] }
//	values   = "*" | value { "|" value }
//	value    = WORD | STRING | 're"' OCaml regexp '"' | "/" Perl regexp "/" ["i"]
//	term     = NAME "." FEATURE { "/" FEATURE } | "meta." KEY | ("length" | "delta") "(" NODE "," NODE ")"
//	global   = shape | test
//	shape    = "is_" ["not_"] ("tree" | "forest" | "cyclic" | "projective")
//
// As in Grew, different nodes match different words unless a name ends in "$";
// the anchor above the root is a node, whose form is "__0__"; "<>" needs the
// feature to be there; and a regular expression must match the whole value.
// A request sees the basic tree and, only if it asks for one of them, the
// enhanced edges and empty nodes too. In a rule, a term may be a lexicon's field.
//
// # Shorthand
//
//	shorthand = { WORD | ["!"] { ("head" | "child" | "next" | "prev") "." } FEATURE ("=" | "!=" | "<>") values }
//
// Text is parsed into clauses (parse.go, shorthand.go), compiled into constraints
// (compile.go) and ordered (schedule.go) into a plan that binds one node after
// another (match.go).
package query
