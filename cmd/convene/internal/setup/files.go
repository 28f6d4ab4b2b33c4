package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convene/convene/cmd/convene/internal/config"
	"github.com/convene/convene/internal/yamlfile"
)

// mayWrite comes before the questions, so that no answer is given in vain.
func (w *Wizard) mayWrite() error {
	for _, path := range []string{w.Path, config.SecretsFile(w.Path)} {
		switch info, err := os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case info.IsDir():
			return fmt.Errorf("%s is a folder; give --config a file in another folder", path)
		case !w.Force:
			return fmt.Errorf("%s exists; pass --force to write over it, or give --config a file in another folder", path)
		}
	}
	return nil
}

// write saves the secrets first, so that no config names one that is missing.
func (w *Wizard) write() error {
	if err := errors.Join(w.mayWrite(), os.MkdirAll(filepath.Dir(w.Path), 0o700)); err != nil {
		return err
	}
	if secrets := w.secrets(); len(secrets) > 0 {
		path := config.SecretsFile(w.Path)
		text, err := withSecrets(path, secrets)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := replace(path, []byte(text), 0o600); err != nil {
			return err
		}
		fmt.Fprintf(w.Out, "Wrote the secrets to %s, which only you can read. Keep it out of version control.\n", path)
	}
	if err := replace(w.Path, w.yaml(), 0o644); err != nil {
		return err
	}
	fmt.Fprintf(w.Out, "Wrote %s.\n", w.Path)
	return nil
}

// withSecrets is a file's text with some variables set. Its other lines stay.
func withSecrets(path string, secrets map[string]string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	old, err := yamlfile.Text(data)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for line := range strings.Lines(old) {
		line = strings.TrimSuffix(line, "\n")
		if name, _, _ := config.Assignment(line); secrets[name] == "" {
			text.WriteString(line + "\n")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		text.WriteString(config.Assign(name, secrets[name]) + "\n")
	}
	return text.String(), nil
}

// replace never leaves a file half written, or with looser rights than mode.
func replace(path string, data []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".convene-init-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
