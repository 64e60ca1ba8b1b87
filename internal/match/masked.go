package match

import "slices"

// Many masked sentences are as long as one another, so equal texts say little
// about them. They are paired only where there is no doubt.

// pairMaskedByID pairs the masked sentences that have an id of their own on both
// sides, and reports whether the ids could be trusted. They cannot if one names
// sentences of two lengths, unless both sides have the same ids in the same order.
func (m *matching) pairMaskedByID() bool {
	inA, inB := uniqueIDs(m.a), uniqueIDs(m.b)
	inStep := slices.EqualFunc(m.a, m.b, func(x, y Key) bool { return x.ID == y.ID })
	var pairs [][2]int
	for id, i := range inA {
		j, shared := inB[id]
		switch {
		case !shared || !m.a[i].Masked || !m.b[j].Masked:
		case m.a[i].Words == m.b[j].Words:
			pairs = append(pairs, [2]int{i, j})
		case !inStep:
			return false
		}
	}
	for _, pair := range pairs {
		m.join(pair[0], pair[1])
	}
	return len(pairs) > 0
}

// uniqueIDs returns the index of each sent_id that occurs once.
func uniqueIDs(keys []Key) map[string]int {
	index := make(map[string]int, len(keys))
	var repeated []string
	for i, k := range keys {
		if _, seen := index[k.ID]; seen || k.ID == "" {
			repeated = append(repeated, k.ID)
		}
		index[k.ID] = i
	}
	for _, id := range repeated {
		delete(index, id)
	}
	return index
}

// pairMaskedByPlace looks at the masked sentences between each two pairs.
func (m *matching) pairMaskedByPlace() {
	var a []int
	next := 0 // in b, after the last pair
	for i := 0; i <= len(m.a); i++ {
		if i < len(m.a) && m.partner[i] < 0 {
			if m.a[i].Masked {
				a = append(a, i)
			}
			continue
		}
		var b []int
		for j := next; j < len(m.b) && !m.taken[j] && len(a) > 0; j++ {
			if m.b[j].Masked {
				b = append(b, j)
			}
		}
		if len(a) <= len(b) {
			embed(a, b, func(i, j int) bool { return m.a[i].Words == m.b[j].Words }, m.join)
		} else {
			embed(b, a, func(j, i int) bool { return m.a[i].Words == m.b[j].Words }, func(j, i int) bool { return m.join(i, j) })
		}
		if a = nil; i < len(m.a) {
			next = m.partner[i] + 1
		}
	}
}

// embed finds all of short in long, in order, once as early and once as late as
// it can. Where the two agree no other place is possible, and it calls join.
func embed(short, long []int, same, join func(x, y int) bool) {
	var early []int
	for at, y := range long {
		if len(early) < len(short) && same(short[len(early)], y) {
			early = append(early, at)
		}
	}
	if len(early) < len(short) {
		return
	}
	for at, k := len(long)-1, len(short)-1; k >= 0; at-- {
		if same(short[k], long[at]) {
			if early[k] == at {
				join(short[k], long[at])
			}
			k--
		}
	}
}
