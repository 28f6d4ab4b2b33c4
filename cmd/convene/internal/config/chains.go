package config

import "strings"

// Chain is a named chain. The bot reads its text, since only it knows the team.
type Chain struct {
	Text  string
	Place string // as in "config.yaml:7: chains.studio"
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Chain) UnmarshalText(text []byte) error {
	c.Text = string(text)
	return nil
}

func (l *loader) settleChains() error {
	for name, c := range l.Chains {
		c.Place = strings.TrimSuffix(l.places.Errorf("chains."+name, "").Error(), ": ")
		l.Chains[name] = c
	}
	return nil
}
