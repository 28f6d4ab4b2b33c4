package config_test

import (
	"strings"
	"testing"
)

func TestATokenIsOnePersons(t *testing.T) {
	const first = "tokens:\n- {name: Ann, token: aaaaaaaaaaaaaaaaaaaa, ids: [slack:U1, discord:1]}\n"
	if got := mustLoad(t, first, nil).Tokens[0].IDs; len(got) != 2 {
		t.Errorf("got the ids %v", got)
	}
	for second, want := range map[string]string{
		"name: ann, ids: [slack:U2]":          "ann is taken",
		"name: Operator, ids: [slack:U2]":     "Operator is taken",
		"name: Bo, ids: [discord:1]":          "discord:1 has a token already",
		"name: Bo, ids: [slack:U2, slack:U3]": "one id for each platform",
		"name: Bo, ids: [slack:C2]":           "the id (not the name) of a user",
		"name: Bo, rooms: [slack:D1]":         "a direct message cannot be shared",
		"name: Bo":                            "list the rooms",
	} {
		_, err := load(t, first+"- {token: bbbbbbbbbbbbbbbbbbbb, "+second+"}\n", nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "config.yaml:3:") {
			t.Errorf("%s: got %v, want %q", second, err, want)
		}
	}
}
