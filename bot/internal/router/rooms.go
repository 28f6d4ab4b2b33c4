package router

import "github.com/convene/convene/bot/internal/command"

func (r *request) setMembers(cmd command.Members) error {
	if !cmd.All && len(cmd.Names) == 0 {
		return r.whisper(r.View.Agents(r.roster))
	}
	members, err := r.View.Team.Pick(cmd.Names)
	if err != nil {
		return err
	}
	r.settings.Members = members.Names()
	return r.saveRoom()
}

func (r *request) setLeader(cmd command.Leader) error {
	if cmd.Name == "" {
		return r.whisper(r.View.Agents(r.roster))
	}
	if err := r.present([]string{cmd.Name}); err != nil {
		return err
	}
	leader, err := r.roster.Pick([]string{cmd.Name})
	if err != nil {
		return err
	}
	r.settings.Leader = leader[0].Name
	return r.saveRoom()
}

func (r *request) saveRoom() error {
	if err := r.tx.SaveSettings(r.room, r.settings); err != nil {
		return err
	}
	return r.announce(r.View.RoomChanged(r.who.Name, r.View.Team.In(r.settings)))
}
