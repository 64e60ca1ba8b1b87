// Package grew rewrites sentences with the rules and strategies of Grew
// (https://grew.fr). The requests are those of package query.
//
//	rules    = { "rule" NAME ["(" { NAME "from" FILE [","] } ")"] "{" request commands "}" { lexicon }
//	           | "package" NAME "{" rules "}" | "strat" NAME "{" strategy "}" | ("include" | "import") FILE }
//	         | request commands
//	lexicon  = "#BEGIN" NAME lines "#END"
//	commands = "commands" "{" { command [";"] } "}"
//	command  = "del_edge" (EDGE | NODE "-[" label "]->" NODE)
//	         | "add_edge" [EDGE ":"] NODE ("->" | "-[" label "]->") NODE
//	         | ("shift" | "shift_in" | "shift_out") NODE ("==>" | "=[" labels "]=>") NODE
//	         | "add_node" NODE [place] | "del_node" NODE | "unorder" NODE | "insert" NODE place
//	         | ("append_feats" | "prepend_feats") [STRING] NODE ("==>" | "=[" values "]=>") NODE
//	         | term "=" value | "del_feat" term
//	place    = (":<" | ":>") NODE
//	label    = LABEL | { FEATURE "=" value [","] }
//	value    = piece { "+" piece }
//	piece    = WORD | STRING | term ["[" [NUMBER] ":" [NUMBER] "]"]
//	strategy = NAME | "Empty" | ("Onf" | "Iter" | "Pick" | "Try" | "Alt" | "Seq" | "If") "(" { strategy [","] } ")"
//
// Rules work on a graph, which may be anything at all between them. Only at the
// end must it be a sentence again; [Rules.Apply] says what happens if it is not.
//
//nolint:misspell // strat is a keyword of Grew
package grew
