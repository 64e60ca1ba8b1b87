// Package query finds and rewrites structures in dependency trees, in the
// language of Grew (https://grew.fr) or a shorthand for one word.
//
// # Requests
//
//	request  = { ("pattern" | "with" | "without") "{" clauses "}" | "global" "{" globals "}" }
//	clause   = NODE "[" tests "]" { "|" "[" tests "]" }
//	         | [EDGE ":"] (NODE | "*") ("->" | "-[" label "]->") (NODE | "*")
//	         | NODE "->>" NODE
//	         | NAME ("<" | "<<" | ">" | ">>" | "><" | "<>") NAME
//	         | term ("=" | "<>") (values | term) | term ("<" | "<=" | ">" | ">=") (NUMBER | term)
//	         | "!" term
//	test     = FEATURE [("=" | "<>") values] | "!" FEATURE
//	label    = ["^"] values | test { "," test }
//	values   = "*" | value { "|" value }
//	value    = WORD | STRING | 're"' OCaml regexp '"' | "/" Perl regexp "/" ["i"]
//	term     = NAME "." FEATURE | "meta." KEY | ("length" | "delta") "(" NODE "," NODE ")"
//	global   = "is_" ["not_"] ("tree" | "forest" | "cyclic" | "projective") | test
//
// As in Grew, different nodes match different words unless a name ends in "$";
// the anchor above the root is a node, whose form is "__0__"; "<>" needs the
// feature to be there; and a regular expression must match the whole value.
// Edges are those of the basic tree.
//
// # Shorthand
//
//	shorthand = { WORD | ["!"] { ("head" | "child" | "next" | "prev") "." } FEATURE ("=" | "!=" | "<>") values }
//
// # Rules
//
//	rules    = { "rule" NAME "{" request commands "}" | "package" NAME "{" rules "}" | "strat" NAME "{" strategy "}" }
//	         | request commands
//	commands = "commands" "{" { command [";"] } "}"
//	command  = "del_edge" (EDGE | NODE "-[" LABEL "]->" NODE)
//	         | "add_edge" [EDGE ":"] NODE ("->" | "-[" (LABEL | parts) "]->") NODE
//	         | ("shift" | "shift_in" | "shift_out") NODE ("==>" | "=[" label "]=>") NODE
//	         | NAME "." FEATURE "=" piece { "+" piece } | "del_feat" NAME "." FEATURE
//	piece    = WORD | STRING | term ["[" [NUMBER] ":" [NUMBER] "]"]
//	strategy = NAME | "Empty" | ("Onf" | "Iter" | "Pick" | "Try" | "Alt" | "Seq" | "If") "(" strategy { "," strategy } ")"
//
// Text is scanned (scan.go), parsed into clauses (parse.go, shorthand.go) and
// compiled (compile.go) into a plan that binds one node after another (match.go).
//
//nolint:misspell // strat is a keyword of Grew
package query
