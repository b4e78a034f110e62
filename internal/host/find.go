package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Prefix begins the file name of every plugin.
const Prefix = "dcbn-plugin-"

// find returns the declared plugins, each with a path, and then the others in
// the folders. Of several with one name the first counts.
func find(dirs []string, declared []Plugin) ([]Plugin, error) {
	for _, dir := range dirs {
		if _, err := os.ReadDir(dir); err != nil {
			return nil, fmt.Errorf("looking for plugins: %w", err)
		}
	}
	dirs = slices.Concat(dirs, filepath.SplitList(os.Getenv("DCBN_PLUGIN_PATH")))
	if self, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(self))
	}
	// An empty entry does not stand for the working directory, as it does in PATH.
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })

	plugins := slices.Clone(declared)
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), Prefix) {
				continue
			}
			path, err := program(filepath.Join(dir, entry.Name()))
			if err != nil {
				continue
			}
			name := nameOf(path)
			if k := slices.IndexFunc(plugins, func(p Plugin) bool { return p.Name == name }); k < 0 {
				plugins = append(plugins, Plugin{Name: name, Path: path})
			} else if plugins[k].Path == "" {
				plugins[k].Path = path
			}
		}
	}
	for _, p := range plugins {
		if p.Path == "" {
			return nil, fmt.Errorf("plugin %q is missing: there is no executable %s%s in %s; "+
				"put its folder in DCBN_PLUGIN_PATH, or give its path", p.Name, Prefix, p.Name, strings.Join(dirs, ", "))
		}
	}
	if plugin, ok := server(); ok {
		plugins = append(plugins, plugin)
	}
	return plugins, nil
}

// program returns the absolute path of an executable, never one from PATH.
func program(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}

func nameOf(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), Prefix)
	if runtime.GOOS == "windows" {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}
