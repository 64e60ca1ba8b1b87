// Package store keeps a project's sentences and their whole history in one
// bbolt file, for any number of processes at once. It knows what is stored, not
// what it means: what counts as gold, and who may see what, is decided above it.
//
// # Buckets
//
//	meta       name             the format number, each Ruling and Release, and the caller's own marks
//	log        seq              a Revision, whole or as a patch on an earlier one; immutable
//	sentences  id               a Sentence: which revisions its layers point to
//	notes      id, seq          a Note; immutable
//	steps      number           a Step: an import or a bulk change
//	undo       number, id       the Sentence as it was before that step; empty if the step made it
//	models     number           a Model: one training
//	changes    seq              the sentences that were saved at that moment, for readers to catch up
//	lists      name, 0, order   derived: queues, in corpus order
//	counts     counter          derived: the figures of "rehang status"
//
// Numbers in keys are big-endian. Revisions, notes and saves share one
// sequence, and a sentence's ID is the number of its first revision. Derived
// buckets change in the same commit as their sentence.
//
// # Damage
//
// bbolt has checksums only in its headers. Here every value ends in a CRC-32C of
// its bucket, its key and itself, and each page is verified before bbolt reads
// it (package pages). [DB.Check] verifies them all.
//
// # Formats
//
// Format 2 added fields at the ends of revisions and sentences, and counts.
// [DB.Upgrade] brings format 1 to it.
//
// # Locks
//
// bbolt lets one process at a time hold the file, so each transaction opens and
// closes it, and nothing may wait for a person or a pipe inside one. A
// turnstile file is locked first: a writer keeps it, and a reader drops it once
// it is in, so that overlapping readers cannot starve a writer. Within a
// process, all waiting updates go into one commit.
//
// Long jobs hold no long lock. A reader takes a [DB.Snapshot] of the sentences,
// in chunks and then catching up, and reads their immutable revisions in turns of
// two milliseconds. A writer stages revisions in chunks through a [Staging];
// nothing points to them until its last commit.
package store
