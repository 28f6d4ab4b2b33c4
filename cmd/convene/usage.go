package main

import (
	"github.com/spf13/cobra"

	"github.com/convene/convene/cmd/convene/internal/exit"
)

// misuse marks an error as one in how a command was written.
func misuse(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return exit.Usage.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

func noArgs(cmd *cobra.Command, args []string) error { return misuse(cmd, cobra.NoArgs(cmd, args)) }

// complete has a shell offer these values for a flag.
func complete(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that was never defined.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func exactArgs(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error { return misuse(cmd, cobra.ExactArgs(n)(cmd, args)) }
}
