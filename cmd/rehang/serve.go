package main

import (
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/tui/serve"
)

func newServe() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:     "serve",
		GroupID: groupProject,
		Short:   "Offer the editor over SSH",
		Long: `Offer the project's screens over SSH to the people that 'rehang invite' has added.
A person is their public key; unknown keys get nothing, and there is no shell,
file access or forwarding. Blindness is enforced. An adjudicator can run the
project from the dashboard, and fetch a layer with 'export'.

It listens on this machine only, unless --listen names another address.`,
		Example: `  rehang serve
  rehang serve --listen :2222
  ssh -p 2222 treebank.example.org
  ssh -p 2222 treebank.example.org export gold > gold.conllu`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := serve.New(".", slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return err
			}
			console.Say(cmd, "Listening on %s. The host key is %s.", listener.Addr(), server.Fingerprint())
			return server.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:2222", "listen on `HOST:PORT`; with no host, on every network")
	return cmd
}
