//go:build !unix

package store

// readAhead has nothing to undo here: bbolt gives the system no advice.
func (*file) readAhead() {}
