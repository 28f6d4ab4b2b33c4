package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/convene/convene/adapters/discord"
	"github.com/convene/convene/adapters/slack"
	"github.com/convene/convene/bot"
	"github.com/convene/convene/cmd/convene/internal/exit"
)

func (a *app) manifest(cmd *cobra.Command, args []string) error {
	var text string
	switch strings.ToLower(strings.Join(args, " ")) {
	case "discord":
		text = discord.Manifest(a.config.Discord.Token)
	case "slack":
		commands, err := bot.Commands(a.config.Language)
		if err != nil {
			return err
		}
		manifest, err := slack.Manifest(commands)
		if err != nil {
			return err
		}
		text = string(manifest)
	default:
		return exit.Usage.Errorf("name a platform: convene manifest slack, or convene manifest discord")
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(text))
	return err
}
