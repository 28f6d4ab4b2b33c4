package command

import (
	"strconv"
	"strings"
)

// The commands about what agents spend and know.
type (
	// Spending breaks down what has been spent.
	Spending struct{}
	// Memory lists the room's notes.
	Memory struct{}
	// Forget deletes one of the room's notes, or all of them if Note is zero.
	Forget struct{ Note int64 }
	// Knowledge lists the room's documents, adds the message's attachments, or removes one.
	Knowledge struct {
		Add    bool
		Remove string
	}
)

func (Spending) command()  {}
func (Memory) command()    {}
func (Forget) command()    {}
func (Knowledge) command() {}

func parseForget(a args) (Command, error) {
	words := a.words()
	if len(words) != 1 {
		return nil, a.stray("")
	}
	if words[0] == "all" {
		return Forget{}, nil
	}
	note, err := strconv.ParseInt(strings.TrimPrefix(words[0], "#"), 10, 64)
	if err != nil || note < 1 {
		return nil, a.stray(words[0])
	}
	return Forget{note}, nil
}

func parseKnowledge(a args) (Command, error) {
	word, rest := cutWord(a.Text)
	switch word = syntax(word); {
	case rest == "" && (word == "" || word == "list"):
		return Knowledge{}, nil
	case rest == "" && word == "add":
		return Knowledge{Add: true}, nil
	case word == "remove" && strings.Trim(unquote(rest), "` ") != "":
		return Knowledge{Remove: strings.Trim(unquote(rest), "` ")}, nil
	}
	return nil, a.stray(word)
}
