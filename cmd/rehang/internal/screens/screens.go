// Package screens opens the screens on this terminal, and ties them to a project or to files.
package screens

import (
	"context"
	"errors"
	"slices"
	"sync"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/conllu"
	"rehang/editor"
	"rehang/editor/plain"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/treebank"
	"rehang/tui"
	"rehang/tui/dashboard"
)

// EditProject runs the editor on a project.
func EditProject(cmd console.Command, p *campaign.Project, opts editor.Options) error {
	all := &tui.Screens{Project: p, Player: login.Player(), Keys: login.Keys}
	screen, err := all.Editor(opts)
	if err != nil {
		return err
	}
	defer Farewell(cmd, screen)
	return all.Run(cmd.Context(), screen)
}

// Dashboard runs a project's dashboard for the person with that name.
func Dashboard(cmd console.Command, p *campaign.Project, name string) error {
	all := &tui.Screens{Project: p, Player: login.Player(), Keys: login.Keys}
	screen, err := dashboard.New(cmd.Context(), all, name, campaign.Adjudicator)
	if err != nil {
		return err
	}
	defer Farewell(cmd, screen)
	return all.Run(cmd.Context(), screen)
}

// EditFiles runs the editor on files and folders, from the sentence with the
// given sent_id if there is one. The places are those of opts.Hits.
func EditFiles(cmd console.Command, args []string, id string, opts editor.Options, places ...treebank.Place) (err error) {
	if slices.Contains(args, files.Stdin) {
		return console.Usagef("standard input cannot be edited; name a file")
	}
	paths, err := files.Expand(args, files.CoNLLU)
	if err != nil {
		return err
	}
	opts.Name, opts.Files, opts.RescueDir = login.Name(), true, login.StateDir()
	corpus, err := plain.Open(paths, login.StateDir(), opts.Name)
	if err != nil {
		return err
	}
	defer func() {
		if fault := corpus.Wait(); fault != nil && (err == nil || errors.Is(err, context.Canceled)) {
			err = fault
		}
		err = errors.Join(err, corpus.Close())
		for _, warning := range corpus.Warnings() {
			console.Say(cmd, "%s", warning)
		}
	}()
	opts.Warnings, opts.Player = corpus.Warnings, login.Player()
	if opts.Columns == nil {
		opts.Columns = editor.ColumnsOf(corpus.Sample(5))
	}
	if english := training.EnglishIn(opts.Scheme); opts.Model == nil && english.Scheme == opts.Scheme.Base {
		opts.Model = OneModel(english.Version, func() (*parser.Model, error) {
			return english.For(func(n int) ([]*conllu.Sentence, error) { return corpus.Sample(n), nil })
		})
	}
	if len(places) > 0 {
		ids, err := corpus.Locate(places)
		if err != nil {
			return err
		}
		for i := range ids {
			opts.Hits[i].ID = ids[i]
		}
	}
	if id != "" {
		if opts.At, err = corpus.Find(id); err != nil {
			return err
		}
	}
	if opts.Keys, err = login.Keys(opts.Keys); err != nil {
		return err
	}
	screen, err := tui.NewEditor(corpus, opts)
	if err != nil {
		return err
	}
	// A fault further on in a large file ends the sitting as soon as it is found.
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	go func() {
		if corpus.Wait() != nil {
			stop()
		}
	}()
	defer Farewell(cmd, screen)
	return tui.Run(ctx, screen)
}

// OneModel returns an editor's source of models that loads only one.
func OneModel(name string, load func() (*parser.Model, error)) func() (*parser.Model, string, error) {
	load = sync.OnceValues(load)
	return func() (*parser.Model, string, error) {
		model, err := load()
		return model, name, err
	}
}

// Farewell passes on what a screen has to say once it is closed.
func Farewell(cmd console.Command, screen tui.Screen) {
	if said := screen.Farewell(); said != "" {
		console.Say(cmd, "%s", said)
	}
}
