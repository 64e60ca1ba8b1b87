package pages

import (
	"bytes"
	"slices"
)

// A Bucket is one whose pages are verified as they are come to.
type Bucket struct {
	file *File
	root node
	near node // the last leaf that was verified with its neighbours

	// The leaves of the latest lookups. A pass through the corpus reads a few runs of keys in turn.
	recent [4]node
	next   int
}

// Bucket opens the bucket with an index in the layout.
func (f *File) Bucket(b int) (*Bucket, error) {
	top, err := f.node(node{bucket: directory}, f.root, f.cached)
	if err != nil {
		return nil, err
	}
	name := []byte(f.layout.Buckets[b])
	leaf, err := f.leafOf(top, name)
	if err != nil {
		return nil, err
	}
	entry := leaf.get(name)
	if entry == nil {
		return nil, damage("it has no %s bucket", f.layout.Buckets[b])
	}
	root, err := f.rootOf(b, entry, f.cached)
	return &Bucket{file: f, root: root}, err
}

// Get returns a key's value at the last commit, or nil.
func (b *Bucket) Get(key []byte) ([]byte, error) {
	i := slices.IndexFunc(b.recent[:], func(n node) bool { return n.holds(key) })
	if i < 0 {
		leaf, err := b.file.leafOf(b.root, key)
		if err != nil {
			return nil, err
		}
		i, b.next = b.next, (b.next+1)%len(b.recent)
		b.recent[i] = leaf
	}
	value := b.recent[i].get(key)
	if value == nil { // a changed key in a branch may have led to the wrong leaf
		return nil, b.Approach(key)
	}
	return value, nil
}

// directory is the bucket that holds the others.
const directory = -1

// maxDepth is more levels than a tree can have: each at least doubles its size.
const maxDepth = 64

// A node is a verified page, and its place in a tree.
type node struct {
	page
	bucket int
	depth  int
	limit  []byte // its keys are less than this, unless it is nil
}

// A verifier returns a sound page of a bucket.
type verifier func(b int, id uint64) (page, error)

func (f *File) verify(b int, id uint64, read source) (page, error) {
	p, err := f.page(id, read)
	if err == nil && !f.layout.sound(p, b, f.pageSize) {
		err = badPage(id)
	}
	return p, err
}

// cached is the verifier for a transaction, which comes to the same pages again and again.
func (f *File) cached(b int, id uint64) (p page, err error) {
	key := pageKey{b, id}
	if p = f.verified[key]; p == nil {
		if p, err = f.verify(b, id, f.view); err == nil {
			f.verified[key] = p
		}
	}
	return p, err
}

type pageKey struct {
	bucket int
	id     uint64
}

// node gives a place its page.
func (f *File) node(place node, id uint64, verify verifier) (_ node, err error) {
	if place.depth > maxDepth {
		return place, badPage(id)
	}
	place.page, err = verify(place.bucket, id)
	return place, err
}

// rootOf returns the top of a bucket, given its entry in the directory.
func (f *File) rootOf(b int, entry []byte, verify verifier) (node, error) {
	if id := u64(entry); id != 0 {
		return f.node(node{bucket: b}, id, verify)
	}
	inline := page(entry[bucketHead:])
	if !f.layout.sound(inline, b, 0) || inline.kind() != leafPage || inline.id() != 0 {
		return node{}, damage("its %s bucket is not as it was written", f.layout.Buckets[b])
	}
	return node{page: inline, bucket: b}, nil
}

// child returns a child of a branch, which must hold just the keys that the branch says.
func (f *File) child(branch node, i int, verify verifier) (node, error) {
	place := node{bucket: branch.bucket, depth: branch.depth + 1, limit: branch.limit}
	if i+1 < branch.count() {
		place.limit = branch.key(i + 1)
	}
	n, err := f.node(place, branch.child(i), verify)
	if err == nil && (n.count() == 0 || !bytes.Equal(n.key(0), branch.key(i)) || !n.below(n.key(n.count()-1))) {
		err = badPage(branch.id())
	}
	return n, err
}

func (n node) below(key []byte) bool { return n.limit == nil || bytes.Compare(key, n.limit) < 0 }

// holds reports whether n is the leaf in which a key belongs.
func (n node) holds(key []byte) bool {
	return n.page != nil && (n.depth == 0 || n.below(key) && bytes.Compare(key, n.key(0)) >= 0)
}

// get returns a key's value in a leaf, or nil.
func (n node) get(key []byte) []byte {
	if i := n.search(key); i < n.count() && bytes.Equal(n.key(i), key) {
		return n.value(i)
	}
	return nil
}

// leafOf verifies the pages on the way to a key, and returns the last.
func (f *File) leafOf(n node, key []byte) (_ node, err error) {
	for err == nil && n.kind() == branchPage {
		n, err = f.child(n, n.search(key), f.cached)
	}
	return n, err
}

// around verifies the pages on the way to a key and those beside them, which a
// cursor steps to and a deletion merges with. It returns the key's leaf.
func (f *File) around(n node, key []byte) (leaf node, err error) {
	if n.kind() == leafPage {
		return n, nil
	}
	at := n.search(key)
	for i := max(0, at-1); i < min(at+2, n.count()); i++ {
		below, err := f.child(n, i, f.cached)
		if err == nil {
			below, err = f.around(below, key)
		}
		if err != nil {
			return leaf, err
		} else if i == at {
			leaf = below
		}
	}
	return leaf, nil
}

// Approach makes it safe for bbolt to go to a key, and from there a leaf either way.
func (b *Bucket) Approach(key []byte) (err error) {
	if b.near.holds(key) {
		return nil
	}
	b.near, err = b.file.around(b.root, key)
	if err != nil {
		b.near = node{}
	}
	return err
}
