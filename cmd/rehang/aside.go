package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"rehang/campaign"
)

const retrainCommand = "retrain-aside"

// retrainAside has the screens retrain through [newRetrain], if the program can find itself.
func retrainAside() {
	if program, err := os.Executable(); err == nil {
		campaign.RetrainCommand = []string{program, retrainCommand}
	}
}

// newRetrain returns the hidden command that is a [campaign.RetrainCommand].
func newRetrain() *cobra.Command {
	return &cobra.Command{
		Use: retrainCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			go func() {
				_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, the screen has gone
				stop()
			}()
			return p.Retrain(ctx)
		}),
	}
}
