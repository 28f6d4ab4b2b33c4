// Package eval measures the debates' judge against labelled texts.
package eval

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/convene/convene/collab/debate"
)

// Sample is a text, and the rules that it breaks.
type Sample struct {
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
}

// Parse reads JSON Lines. It checks the whole file, so that a mistake shows
// before any model is paid for.
func Parse(name string, data []byte, rules []debate.Rule) (samples []Sample, err error) {
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var sample Sample
		if json.Unmarshal([]byte(line), &sample) != nil || strings.TrimSpace(sample.Text) == "" || sample.Labels == nil {
			return nil, fmt.Errorf(`%s:%d: expected a line such as {"text": "…", "labels": ["ad_hominem"]}, with [] for a clean text`, name, i+1)
		}
		for j, label := range sample.Labels {
			var known bool
			if sample.Labels[j], known = debate.RuleNamed(label, rules); !known {
				return nil, fmt.Errorf("%s:%d: unknown label %q; use one of %s", name, i+1, label, strings.Join(debate.RuleNames(rules), ", "))
			}
		}
		samples = append(samples, sample)
	}
	if len(samples) == 0 {
		return nil, fmt.Errorf("%s has no texts", name)
	}
	return samples, nil
}
