package main

import (
	"strings"

	"github.com/spf13/cobra"
)

// choices are the words that a shell offers after a flag, by its name or, where
// commands differ, by the command's and its name.
var choices = map[string]string{
	"preset":       "quick standard best",
	"encoder":      "multilingual english none",
	"model":        "english english-large english-sd english-large-sd multilingual",
	"start":        "english english-large english-sd english-large-sd multilingual",
	"scheme":       "ud sd open",
	"level":        "1 2 3",
	"to":           "ud sd",
	"layer":        "gold auto latest",
	"match":        "nearest longest",
	"import from":  "conllu penn text",
	"parse from":   "conllu text",
	"profile from": "conllu penn",
}

// addCompletions lets a shell complete the flags' fixed values, under cmd.
func addCompletions(cmd *cobra.Command) {
	for key, words := range choices {
		flag := strings.TrimPrefix(key, cmd.Name()+" ")
		if cmd.Flags().Lookup(flag) != nil {
			// With nothing that fits, such as the start of a scheme file's name, the shell offers files.
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(strings.Fields(words), cobra.ShellCompDirectiveDefault)))
		}
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

// addHelpers adds Cobra's own commands, with the examples that they lack.
func addHelpers(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  rehang help export"
		case "completion":
			cmd.Example = "  rehang completion bash > rehang.bash"
			for _, shell := range cmd.Commands() {
				shell.Example = "  rehang completion " + shell.Name()
			}
		}
	}
}
