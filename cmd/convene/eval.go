package main

import (
	"github.com/spf13/cobra"

	"github.com/convene/convene/cmd/convene/internal/config"
	"github.com/convene/convene/collab/debate"
)

func (a *app) evalCommand() *cobra.Command { return &cobra.Command{Use: "eval"} }

func debateSettings(config.Debate) debate.Settings { return debate.Settings{} }
