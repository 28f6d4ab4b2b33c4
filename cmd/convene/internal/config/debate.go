package config

import (
	"cmp"
	"time"
)

// Debate holds the defaults for debates.
type Debate struct {
	Rounds        int           `yaml:"rounds"`
	MinRounds     int           `yaml:"min_rounds"`
	Threshold     float64       `yaml:"threshold"`
	BudgetTokens  int           `yaml:"budget_tokens"`
	AnswerTimeout time.Duration `yaml:"answer_timeout"`
	Order         string        `yaml:"order"`
	Rules         []JudgeRule   `yaml:"rules"`
}

// JudgeRule is something that a team wants its debates' judge to flag.
type JudgeRule struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
}

func (l *loader) settleDebate() error {
	d := &l.Debate
	d.Rounds, d.MinRounds, d.Threshold = cmp.Or(d.Rounds, 3), cmp.Or(d.MinRounds, 2), cmp.Or(d.Threshold, 0.75)
	d.BudgetTokens, d.AnswerTimeout, d.Order = cmp.Or(d.BudgetTokens, 50000), cmp.Or(d.AnswerTimeout, 5*time.Minute), cmp.Or(d.Order, "rotate")
	return nil
}
