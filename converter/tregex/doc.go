// Package tregex matches patterns against phrase-structure trees, in the
// language of Tregex (Levy and Andrew 2006).
//
// A pattern describes a node, then its relations to other nodes. In
// "S < NP < VP" both relations are the S's; "S < (NP < PRP)" nests.
//
// # Nodes
//
//	NP  NP|PP    a label, or one of several; words are labels too
//	/^VB/        a label in which the regular expression is found
//	"of"         a label in quotes, for any character
//	__  _ROOT_   any node; the root
//	@NP          by basic category: NP-SBJ-1 is an @NP
//	!NP          any other label
//	NP=a  =a     name a node; that same node again
//	~a           a node with the same label as a
//	/^(.)/#1%v   group 1 must be the same text wherever %v appears
//
// # Relations
//
//	A < B    A > B     A is the parent of B; a child of B
//	A << B   A >> B    an ancestor; a descendant
//	A <2 B   A >2 B    B is the second child of A; A is that of B. <-2 counts from the end
//	A <, B   A >, B    the first child
//	A <- B   A >- B    the last child (also <` and >`)
//	A <: B   A >: B    the only child
//	A <<, B  A >>, B   a leftmost descendant
//	A <<- B  A >>- B   a rightmost descendant (also <<` and >>`)
//	A <<: B  A >>: B   a descendant through only children
//	A <# B   A ># B    the head child
//	A <<# B  A >># B   a descendant through head children
//	A <<< B            B is a leaf under A; <<<2 the second, <<<-1 the last
//	A $ B              A is a sister of B
//	A $+ B   A $- B    the sister just left of B; just right (also $. and $,)
//	A $++ B  A $-- B   any sister to the left of B; to the right (also $.. and $,,)
//	A . B    A , B     A ends where B begins; begins where B ends
//	A .. B   A ,, B    A precedes B; follows it
//	A <+(C) B          like <, through any chain of C nodes; also >+ .+ and ,+
//	A == B   A <= B    the same node; the same node or its parent
//	A <... { B ; C }   the children of A are exactly B and C
//
// As in Stanford's Tregex, each step of ,+ goes to the largest phrase that ends
// there or to one of its leftmost descendants. For a chain in which every node
// touches the next, turn the pattern round and use .+.
//
// # Combinations
//
//	A !< B             no such B
//	A ?< B=b           the first such B, if there is one
//	A < B | < C        either; & (or a space) binds tighter, and [ ] group
//	(A < B) | (C < D)  either pattern (also ||)
//	A < B : C          C anywhere in the same tree
//
// # Cost
//
// Matches are counted, not listed one by one: the result for each part of the
// pattern at each node is worked out once, so the time is at most the size of
// the pattern times the square of the size of the tree, however many ways
// there are to match. Each name or variable that a later part refers back to
// can multiply that by the size of the tree. The work on one tree has a limit,
// past which [Matcher.Err] reports [ErrTooCostly].
package tregex
