// Rehang builds dependency treebanks in a terminal. See "rehang --help".
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/internal/files"
)

// Exit statuses.
const (
	exitFailure     = 1 // bad input, or a failed check
	exitUsage       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// version is set by the linker in a release.
var version string

// nextVersion is the release that this source leads to: the first in CHANGELOG.md.
const nextVersion = "0.2.0"

// errReported makes a command fail when it has already said why.
var errReported = errors.New("failed")

// The groups in which help lists the commands.
const (
	groupProject = "project"
	groupFiles   = "files"
)

// commands lists the commands in the order of the work, which help keeps.
func commands() []func() *cobra.Command {
	return append([]func() *cobra.Command{
		newDemo, newInit, newImport, newAssign, newAnnotate, newAdjudicate, newApprove, newReview, newStatus, newLog, newExport, newRelease,
		newUndo, newStandard, newRulings, newGuidelines, newFeedback, newReconvert, newRelearn, newServe, newInvite, newBackup, newRestore, newCheck, newFetch, newRetrain,

		newEdit, newView, newConvert, newTregex, newTrain, newParse, newEval, newAgree, newValidate, newInventory, newRepair,
		newSearch, newRewrite, newLexicon, newSuspects, newProfile, newAuthors, newStudy,
	}, releaseTools...)
}

// releaseTools are commands that only a build with their tag has.
var releaseTools []func() *cobra.Command

func init() { cobra.EnableCommandSorting = false }

func main() { os.Exit(run()) }

// ballast is memory that is never touched. In a command that streams, so little
// else is live that the collector would run all the time, and add a third to the work.
const ballast = 16 << 20

func run() int {
	defer runtime.KeepAlive(make([]byte, ballast))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second Ctrl-C ends the process at once, as every write is atomic. A second
	// hang-up, which a closing terminal sends, must not cut the last saves short,
	// and a closed pipe must not skip the clearing up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
	context.AfterFunc(ctx, stop)
	files.WatchStdin(ctx)
	console.SuspendPolitely()

	if program, err := os.Executable(); err == nil {
		training.ChildCommand = []string{program, retrainCommand}
	}
	started := false
	cmd, err := newRoot(&started).ExecuteContextC(ctx)
	_, misused := errors.AsType[console.UsageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "rehang: interrupted")
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case misused || !started:
		console.Tell(os.Stderr, fmt.Sprintf("%s: %s\nSee '%[1]s --help'.", cmd.CommandPath(), misuse(cmd, err)))
		return exitUsage
	case !errors.Is(err, errReported):
		console.Tell(os.Stderr, err.Error())
	}
	return exitFailure
}

// misuse words a mistake in the command line. Cobra's own words are kept unless
// they only count arguments, or take a stray one for a command.
func misuse(cmd *cobra.Command, err error) string {
	text := strings.TrimSpace(err.Error())
	if strings.Contains(text, " arg(s)") || strings.HasPrefix(text, "unknown command") && !cmd.HasSubCommands() {
		return "wrong number of arguments; it takes the form: " + strings.TrimSuffix(cmd.UseLine(), " [flags]")
	}
	return strings.ReplaceAll(text, "\n\t", "\n  ")
}

// newRoot returns the command tree. It sets *started once the command line has
// been understood: any error before that is one of usage.
func newRoot(started *bool) *cobra.Command {
	var dir, name string
	root := &cobra.Command{
		Use:   "rehang",
		Short: "Build dependency treebanks: parse, correct, compare, adjudicate, retrain, export",
		Long: `Build dependency treebanks: parse, correct, compare, adjudicate, retrain, export.

In a project, rehang with no command opens the dashboard.`,
		Example: `  rehang demo
  rehang init reviews --language en
  rehang -C reviews status`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			*started = true
			if err := os.Chdir(dir); err != nil {
				return fmt.Errorf("-C %s: %w", dir, errors.Unwrap(err))
			}
			return guardProject(cmd)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return runDashboard(cmd, name) },
	}
	root.PersistentFlags().StringVarP(&dir, "directory", "C", ".", "run as if started in `DIR`")
	asFlag(root, &name, "open the dashboard as `NAME`, if that is not your login name")
	root.AddGroup(
		&cobra.Group{ID: groupProject, Title: "With a project:"},
		&cobra.Group{ID: groupFiles, Title: "On plain files (most also work on the project, given no file):"},
	)
	for _, newCommand := range commands() {
		root.AddCommand(newCommand())
	}
	addHelpers(root)
	addCompletions(root)
	return root
}

// buildVersion is the linker's version, or else the one that Go took from a tag
// or a commit. A build with neither is on its way to the next release.
func buildVersion() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" && info.Main.Version != "(devel)" {
		v = info.Main.Version
	}
	return cmp.Or(strings.TrimPrefix(v, "v"), nextVersion+"-dev")
}
