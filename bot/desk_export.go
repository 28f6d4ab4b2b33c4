package bot

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/convene/convene/collab"
)

// Format is a way to write out a run.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	JSON     Format = "json" // a [RunDetail]
)

// Export writes out a run as one file.
func (d Desk) Export(ctx context.Context, id collab.RunID, format Format) (Document, error) {
	switch format {
	case Markdown:
		read := d.bot.store.Read(ctx)
		run, _, err := d.find(read, id)
		if err != nil {
			return Document{}, err
		}
		trail, err := read.Audit(id)
		scene, records := sceneOf(read, run)
		text := d.bot.view.Export(scene, trail)
		return Document{string(id) + ".md", text}, cmp.Or(err, records.Err())
	case JSON:
		detail, err := d.Run(ctx, id)
		if err != nil {
			return Document{}, err
		}
		data, err := json.MarshalIndent(detail, "", "  ")
		return Document{string(id) + ".json", string(data) + "\n"}, err
	}
	return Document{}, d.refuse(badValue, string(format), string(Markdown), string(JSON))
}
