package slack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/convene/convene/bot/chat"
)

const maxCommands = 50

// docs/slack.md says what each scope is for.
var (
	botScopes = []string{
		"channels:history", "chat:write", personaScope, "commands", "files:read", "files:write",
		"groups:history", "im:history", "mpim:history", "usergroups:read", "users:read",
	}
	botEvents = []string{"message.channels", "message.groups", "message.im", "message.mpim"}
)

var (
	commandName = regexp.MustCompile(`^[a-z0-9_-]{1,31}$`)
	// One of Slack's own commands makes it refuse the whole manifest.
	builtInCommands = strings.Fields(`active apps archive away collapse dm dnd expand feed feedback invite join leave
		me msg mute open pro remind remove rename search shortcuts shrug status topic who`)
)

type manifest struct {
	Display struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"display_information"`
	Features struct {
		BotUser struct {
			DisplayName  string `json:"display_name"`
			AlwaysOnline bool   `json:"always_online"`
		} `json:"bot_user"`
		AppHome struct {
			Messages bool `json:"messages_tab_enabled"`
			ReadOnly bool `json:"messages_tab_read_only_enabled"`
		} `json:"app_home"`
		Commands []manifestCommand `json:"slash_commands,omitempty"`
	} `json:"features"`
	OAuth struct {
		Scopes struct {
			Bot []string `json:"bot"`
		} `json:"scopes"`
	} `json:"oauth_config"`
	Settings struct {
		SocketMode    bool `json:"socket_mode_enabled"`
		TokenRotation bool `json:"token_rotation_enabled"`
		Interactivity struct {
			Enabled bool `json:"is_enabled"`
		} `json:"interactivity"`
		Subscriptions struct {
			BotEvents []string `json:"bot_events"`
		} `json:"event_subscriptions"`
	} `json:"settings"`
}

type manifestCommand struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	UsageHint   string `json:"usage_hint,omitempty"`
	Escape      bool   `json:"should_escape"` // mentions arrive as ids
}

// Manifest returns the JSON from which Slack creates the app.
func Manifest(commands []chat.CommandSpec) ([]byte, error) {
	if len(commands) > maxCommands {
		return nil, fmt.Errorf("slack: an app has at most %d commands, not %d", maxCommands, len(commands))
	}
	var m manifest
	m.Display.Name = "Convene"
	m.Display.Description = "A team of AI agents that works in your channels and waits for your approval."
	m.Features.BotUser.DisplayName = "Convene"
	m.Features.BotUser.AlwaysOnline = true // Socket Mode has no presence of its own
	m.Features.AppHome.Messages = true     // lets people send it a DM
	m.OAuth.Scopes.Bot = botScopes
	m.Settings.SocketMode = true
	m.Settings.Interactivity.Enabled = true
	m.Settings.Subscriptions.BotEvents = botEvents
	for _, spec := range commands {
		if !commandName.MatchString(spec.Name) || slices.Contains(builtInCommands, spec.Name) {
			return nil, fmt.Errorf("slack: an app cannot have a command named /%s", spec.Name)
		}
		m.Features.Commands = append(m.Features.Commands, manifestCommand{
			Command:     "/" + spec.Name,
			Description: cmp.Or(spec.Description, spec.Name),
			UsageHint:   usageHint(spec),
			Escape:      true,
		})
	}
	out, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("slack: encode the manifest: %w", err)
	}
	return append(out, '\n'), nil
}

func usageHint(spec chat.CommandSpec) string {
	var words []string
	add := func(option chat.OptionSpec, usage string) {
		if !option.Required {
			usage = "[" + usage + "]"
		}
		words = append(words, usage)
	}
	if spec.Text != nil {
		add(*spec.Text, strings.ToUpper(spec.Text.Name))
	}
	for _, option := range spec.Options {
		add(option, "--"+option.Name+" "+ellipsis)
	}
	return strings.Join(words, " ")
}
