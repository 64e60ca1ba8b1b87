package main

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/internal/testenv"
)

// TestImportsRunDownTheTable holds the code to the table of packages in
// docs/architecture.md. A package that is not there has its parent's row. Each
// top-level folder's rows stand together, so imports between folders run one way,
// and internal, which stands last but for conllu, knows nothing else.
func TestImportsRunDownTheTable(t *testing.T) {
	root := testenv.Root()
	_, table, _ := strings.Cut(manualPages(t)[filepath.Join(root, "docs", "architecture.md")], "| Package | Job |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	var folders []string
	for row, line := range strings.Split(table, "\n") {
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			folder, _, _ := strings.Cut(name[1], "/")
			rows[name[1]], folders = row, append(folders, folder)
			if _, err := os.Stat(filepath.Join(root, name[1])); err != nil {
				t.Errorf("the table has %s: %v", name[1], err)
			}
		}
	}
	folders = slices.Compact(folders)
	distinct := slices.Compact(slices.Sorted(slices.Values(folders)))
	if len(distinct) < len(folders) || !slices.Equal(folders[len(folders)-2:], []string{"internal", "conllu"}) {
		t.Errorf("the table has the folders in the order %v", folders)
	}
	rowOf := func(pkg string) int {
		for rows[pkg] == 0 && pkg != "." {
			pkg = path.Dir(pkg)
		}
		return rows[pkg]
	}
	err := filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != root && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder with no Go files has no imports
		name := filepath.ToSlash(strings.TrimPrefix(dir, root+string(filepath.Separator)))
		if len(pkg.GoFiles) > 0 && rowOf(name) == 0 {
			t.Errorf("%s is not in the table", name)
		}
		for _, imported := range pkg.Imports {
			imported, ours := strings.CutPrefix(imported, "rehang/")
			if ours && rowOf(imported) < rowOf(name) || imported == "store" && !strings.HasPrefix(name, "campaign") {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
