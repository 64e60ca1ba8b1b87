package store

import (
	"bytes"
	"slices"

	bolt "go.etcd.io/bbolt"

	"rehang/store/internal/pages"
)

// A tree is a bucket whose pages are verified as bbolt comes to them. Use it
// under guard.
type tree struct {
	bucket bucket
	bolt   *bolt.Bucket
	pages  *pages.Bucket
}

// tree opens a bucket.
func (f *file) tree(b bucket) (*tree, error) {
	if f.trees[b] == nil {
		verified, err := f.pages.Bucket(int(b))
		if err != nil {
			return nil, err
		}
		f.trees[b] = &tree{b, f.tx.Bucket([]byte(bucketNames[b])), verified}
	}
	return f.trees[b], nil
}

// get returns a value, less its checksum, or nil. It lasts as long as the transaction.
func (t *tree) get(key []byte) ([]byte, error) {
	value, err := t.pages.Get(key)
	if err == nil && t.bolt.Writable() { // another update of this commit may have changed it
		value = t.bolt.Get(key)
	}
	return unseal(value), err
}

// set stores a value, whose spare capacity it uses, or for nil deletes the key.
func (t *tree) set(key, value []byte) error {
	if err := t.pages.Approach(key); err != nil {
		return err
	}
	if value == nil {
		return t.bolt.Delete(key)
	}
	return t.bolt.Put(key, seal(t.bucket, key, value))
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
	return key, unseal(value), t.pages.Approach(key)
}

func (c *cursor) first(t *tree) (key, value []byte, err error) {
	start := []byte(c.over.prefix + c.over.start)
	if c.over.backwards && c.over.start == "" {
		start = append(start, slices.Repeat([]byte{0xFF}, 8)...) // past any number
	}
	if err := t.pages.Approach(start); err != nil {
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
