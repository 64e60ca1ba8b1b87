//go:build unix

package store

import "golang.org/x/sys/unix"

// readAhead tells the system that much of the file is about to be read. bbolt
// tells it the opposite, so that a store that is not in memory yet would come
// from the disk one page at a time.
func (f *file) readAhead() { _ = unix.Madvise(f.mapped, unix.MADV_NORMAL) } // only advice
