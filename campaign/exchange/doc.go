// Package exchange moves trees between a project and files: [Import], [Export],
// [ExportAssigned] and [WriteBack]. [CheckReplacement] keeps other output from
// harming a file that was imported.
//
// A file that was imported is a source, whichever layer it went to. For each of its
// sentences the project keeps the text that the file last had, and that is the base
// of a three-way merge when the file is imported again. A sentence belongs to the
// source that added it, which also decides its place; any other has a copy of it
// (sources.go). Work that goes offline names its base in a stamp (stamp.go). Trees and
// their bases pass through the rewrites that they have missed (standard.go).
//
// An import reads every file whole (read.go), pairs the sentences with the
// project's (pair.go), gives places to the new ones (place.go), and hands each tree
// to a [campaign.Intake] with the tree that it was made from (take.go). What that
// does to the layers and the gold is for package campaign to say.
package exchange
