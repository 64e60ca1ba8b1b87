package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ShortNames returns a distinct name for each path, as short as can be.
func ShortNames(paths []string) []string {
	inFolder := func(path string) string { return filepath.Join(filepath.Base(filepath.Dir(path)), Stem(path)) }
	names := make([]string, len(paths))
	for _, name := range []func(string) string{Stem, inFolder, Name} {
		for i, path := range paths {
			names[i] = name(path)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) && !slices.Contains(names, "") {
			return names
		}
	}
	for i := range names {
		names[i] += fmt.Sprintf(" (%d)", i+1)
	}
	return names
}

// Stem returns the name of a file without its folder and extension.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(Name(path)), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// CanReread tells a file or folder from a pipe.
func CanReread(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && (info.Mode().IsRegular() || info.IsDir()) && !strings.HasPrefix(path, "/dev/")
}
