// Package hub fetches a model's files from the Hugging Face Hub into the cache that
// Hugging Face's own libraries use, and honours the same environment.
//
//	CACHE/models--OWNER--NAME/
//	    blobs/CHECKSUM[.incomplete]
//	    snapshots/COMMIT/FILE → ../../blobs/CHECKSUM
//	    refs/main: COMMIT
package hub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Repo is a model on the Hub, at a branch, tag or commit.
type Repo struct{ ID, Revision string }

const part = `\w[\w.-]*`

var (
	repoName = regexp.MustCompile(`^((?:` + part + `/)?` + part + `)(?:@(` + part + `))?$`)
	// hexName is a commit or a checksum. A server names files by these, so nothing else may pass.
	hexName = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
)

// Parse reads "OWNER/NAME" or "OWNER/NAME@REVISION".
func Parse(name string) (Repo, error) {
	match := repoName.FindStringSubmatch(name)
	if match == nil || strings.Contains(name, "..") {
		return Repo{}, fmt.Errorf("%q is not the id of a model on the Hub", name)
	}
	return Repo{match[1], cmp.Or(match[2], "main")}, nil
}

// setting returns the first of some variables that is set, with ~ expanded.
func setting(names ...string) string {
	for _, name := range names {
		value := os.Getenv(name)
		if rest, ok := strings.CutPrefix(value, "~"); ok {
			user, _ := os.UserHomeDir()
			return user + rest
		} else if value != "" {
			return value
		}
	}
	return ""
}

func home() string {
	user, _ := os.UserHomeDir()
	return cmp.Or(setting("HF_HOME"), filepath.Join(cmp.Or(setting("XDG_CACHE_HOME"), filepath.Join(user, ".cache")), "huggingface"))
}

func cache() string {
	return cmp.Or(setting("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"), filepath.Join(home(), "hub"))
}

func endpoint() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

func offline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

// folder returns the name of the repository's folder in the cache.
func (r Repo) folder() string { return "models--" + strings.ReplaceAll(r.ID, "/", "--") }

func (r Repo) path(names ...string) string {
	return filepath.Join(cache(), r.folder(), filepath.Join(names...))
}

// Snapshot returns the folder of what has been fetched of the revision, or "".
func (r Repo) Snapshot() (dir, commit string) {
	commit = r.Revision
	if ref, err := os.ReadFile(r.path("refs", r.Revision)); err == nil {
		commit = strings.TrimSpace(string(ref))
	}
	if _, err := os.Stat(r.path("snapshots", commit)); err != nil {
		return "", ""
	}
	return r.path("snapshots", commit), commit
}
