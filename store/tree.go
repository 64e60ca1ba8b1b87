package store

import (
	"bytes"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// directory is the bucket that holds the others.
const directory bucket = -1

// maxDepth is more levels than a tree can have: each at least doubles its size.
const maxDepth = 64

// A node is a verified page, and its place in a tree.
type node struct {
	page
	bucket bucket
	depth  int
	limit  []byte // its keys are less than this, unless it is nil
}

// A tree is a bucket whose pages are verified as bbolt comes to them. Use it
// under guard.
type tree struct {
	file *file
	bolt *bolt.Bucket
	root node
	near node // the last leaf that was verified with its neighbours
}

// tree opens a bucket.
func (f *file) tree(b bucket) (*tree, error) {
	if f.trees[b] != nil {
		return f.trees[b], nil
	}
	top, err := f.node(node{bucket: directory}, f.root, f.cached)
	if err != nil {
		return nil, err
	}
	name := []byte(bucketNames[b])
	entry, err := f.lookUp(top, name)
	if err != nil {
		return nil, err
	} else if entry == nil {
		return nil, f.db.damaged("it has no %s bucket", name)
	}
	root, err := f.rootOf(b, entry, f.cached)
	if err != nil {
		return nil, err
	}
	f.trees[b] = &tree{file: f, bolt: f.tx.Bucket(name), root: root}
	return f.trees[b], nil
}

// A verifier returns a sound page of a bucket.
type verifier func(b bucket, id uint64) (page, error)

func (f *file) verify(b bucket, id uint64, read source) (page, error) {
	p, err := f.page(id, read)
	if err == nil && !p.sound(b, f.pageSize) {
		err = f.badPage(id)
	}
	return p, err
}

// cached is the verifier for a transaction, which comes to the same pages again and again.
func (f *file) cached(b bucket, id uint64) (p page, err error) {
	key := pageKey{b, id}
	if p = f.verified[key]; p == nil {
		if p, err = f.verify(b, id, f.view); err == nil {
			f.verified[key] = p
		}
	}
	return p, err
}

type pageKey struct {
	bucket bucket
	id     uint64
}

// node gives a place its page.
func (f *file) node(place node, id uint64, verify verifier) (_ node, err error) {
	if place.depth > maxDepth {
		return place, f.badPage(id)
	}
	place.page, err = verify(place.bucket, id)
	return place, err
}

// rootOf returns the top of a bucket, given its entry in the directory.
func (f *file) rootOf(b bucket, entry []byte, verify verifier) (node, error) {
	if id := u64(entry); id != 0 {
		return f.node(node{bucket: b}, id, verify)
	}
	inline := page(entry[bucketHead:])
	if !inline.sound(b, 0) || inline.kind() != leafPage || inline.id() != 0 {
		return node{}, f.db.damaged("its %s bucket is not as it was written", bucketNames[b])
	}
	return node{page: inline, bucket: b}, nil
}

// child returns a child of a branch, which must hold just the keys that the branch says.
func (f *file) child(branch node, i int, verify verifier) (node, error) {
	place := node{bucket: branch.bucket, depth: branch.depth + 1, limit: branch.limit}
	if i+1 < branch.count() {
		place.limit = branch.key(i + 1)
	}
	n, err := f.node(place, branch.child(i), verify)
	if err == nil && (n.count() == 0 || !bytes.Equal(n.key(0), branch.key(i)) || !n.below(n.key(n.count()-1))) {
		err = f.badPage(branch.id())
	}
	return n, err
}

func (n node) below(key []byte) bool { return n.limit == nil || bytes.Compare(key, n.limit) < 0 }

// lookUp verifies the pages on the way to a key, and returns its value at the
// last commit, or nil.
func (f *file) lookUp(n node, key []byte) (_ []byte, err error) {
	for n.kind() == branchPage {
		if n, err = f.child(n, n.search(key), f.cached); err != nil {
			return nil, err
		}
	}
	if i := n.search(key); i < n.count() && bytes.Equal(n.key(i), key) {
		return n.value(i), nil
	}
	return nil, nil
}

// around verifies the pages on the way to a key and those beside them, which a
// cursor steps to and a deletion merges with. It returns the key's leaf.
func (f *file) around(n node, key []byte) (leaf node, err error) {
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

// approach makes it safe for bbolt to go to a key, and from there a leaf either way.
func (t *tree) approach(key []byte) (err error) {
	if n := t.near; n.page != nil && (n.depth == 0 || bytes.Compare(key, n.key(0)) >= 0 && n.below(key)) {
		return nil
	}
	t.near, err = t.file.around(t.root, key)
	if err != nil {
		t.near = node{}
	}
	return err
}

// get returns a value, less its checksum, or nil. It lasts as long as the transaction.
func (t *tree) get(key []byte) ([]byte, error) {
	value, err := t.file.lookUp(t.root, key)
	if err == nil && value == nil { // a changed key in a branch may have led to the wrong leaf
		err = t.approach(key)
	}
	if err == nil && t.bolt.Writable() { // another update of this commit may have changed it
		value = t.bolt.Get(key)
	}
	return unseal(value), err
}

// set stores a value, whose spare capacity it uses, or for nil deletes the key.
func (t *tree) set(key, value []byte) error {
	if err := t.approach(key); err != nil {
		return err
	}
	if value == nil {
		return t.bolt.Delete(key)
	}
	return t.bolt.Put(key, seal(t.root.bucket, key, value))
}

// A cursor goes through a span of a tree.
type cursor struct {
	over span
	bolt *bolt.Cursor
}

// next returns the span's next record, less its checksum, or a nil key.
func (c *cursor) next(t *tree) (key, value []byte, err error) {
	switch {
	case c.bolt == nil:
		key, value, err = c.first(t)
	case c.over.backwards:
		key, value = c.bolt.Prev()
	default:
		key, value = c.bolt.Next()
	}
	if key == nil || !bytes.HasPrefix(key, readOnly(c.over.prefix)) {
		return nil, nil, err
	}
	return key, unseal(value), t.approach(key)
}

func (c *cursor) first(t *tree) (key, value []byte, err error) {
	start := []byte(c.over.prefix + c.over.start)
	if c.over.backwards && c.over.start == "" {
		start = append(start, slices.Repeat([]byte{0xFF}, 8)...) // past any number
	}
	if err := t.approach(start); err != nil {
		return nil, nil, err
	}
	c.bolt = t.bolt.Cursor()
	switch key, value = c.bolt.Seek(start); {
	case c.over.backwards && key == nil:
		key, value = c.bolt.Last()
	case c.over.backwards:
		key, value = c.bolt.Prev()
	}
	return key, value, nil
}
