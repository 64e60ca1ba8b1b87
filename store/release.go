package store

import (
	"encoding/json"
	"fmt"
	"maps"
)

// A Release says how a sentence has been released.
type Release struct {
	Part    string   `json:"part"`              // train, dev or test
	Digests []uint64 `json:"digests,omitempty"` // of each text that was written for it
}

// Releases are kept as marks in JSON, each for so many IDs that it fills about a
// page. A large one would be written again with every save that shares its page.
const (
	releasePrefix   = "release "
	releasesPerMark = 64
)

// Releases returns those of every sentence that has been released.
func (tx *Tx) Releases() (map[ID]Release, error) {
	all := map[ID]Release{}
	return all, tx.scan(metaBucket, span{prefix: releasePrefix}, func(name, value string) (bool, error) {
		var some map[ID]Release
		if json.Unmarshal([]byte(value), &some) != nil {
			return false, tx.garbled(metaBucket, name)
		}
		maps.Copy(all, some)
		return true, nil
	})
}

// PutReleases stores all that Releases returned, with any changes and additions.
func (tx *Tx) PutReleases(all map[ID]Release) error {
	marks := map[ID]map[ID]Release{}
	for id, r := range all {
		if marks[id/releasesPerMark] == nil {
			marks[id/releasesPerMark] = map[ID]Release{}
		}
		marks[id/releasesPerMark][id] = r
	}
	for n, some := range marks {
		value, err := json.Marshal(some)
		if err != nil {
			return err
		}
		tx.put(metaBucket, fmt.Sprintf("%s%010d", releasePrefix, n), value)
	}
	return nil
}
