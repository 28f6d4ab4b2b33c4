package yamlfile

import (
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"
)

// File is a YAML file that has been read.
type File struct {
	Path string
	Data []byte
}

// Folder reads the .yaml and .yml files at the top of files, in order of name.
// It passes over hidden ones, which editors and archivers leave behind. Paths
// are reported as under folder.
func Folder(files fs.FS, folder string) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		entries, err := fs.ReadDir(files, ".")
		if err != nil {
			yield(File{}, fmt.Errorf("reading the folder %s: %w", folder, err))
			return
		}
		for _, entry := range entries {
			name := entry.Name()
			extension := strings.ToLower(filepath.Ext(name))
			if entry.IsDir() || strings.HasPrefix(name, ".") || extension != ".yaml" && extension != ".yml" {
				continue
			}
			data, err := readOpened(files.Open(name))
			if !yield(File{Path: filepath.Join(folder, name), Data: data}, err) {
				return
			}
		}
	}
}
