package inventory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"time"
)

// Home is where UD publishes its lists.
const Home = "https://raw.githubusercontent.com/UniversalDependencies/tools/master/data"

// patience is how long one file may take.
const patience = 5 * time.Minute

// An Update is one of UD's files, as it should now be.
type Update struct {
	Path string
	Text []byte
}

// Download gets UD's files from an address, and returns those that dir lacks or has in
// another version. It writes nothing. It fails unless all are sound, or if dir has
// something else under one of their names.
func Download(ctx context.Context, address, dir string) ([]Update, error) {
	var updates []Update
	for _, k := range kinds {
		path := filepath.Join(dir, k.file)
		old, err := readFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		// One that is cut short still begins as it should.
		if len(old) > 0 && !bytes.Contains(old, []byte(`"`+k.member+`"`)) && !bytes.HasPrefix(old, []byte(`{"WARNING"`)) {
			return nil, fmt.Errorf("%s: this is not one of UD's inventories, and would be lost; name another folder", path)
		}
		from, err := url.JoinPath(address, k.file)
		if err != nil {
			return nil, err
		}
		text, err := get(ctx, from)
		if err == nil {
			err = k.check(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", from, err)
		}
		if !bytes.Equal(old, text) {
			updates = append(updates, Update{path, text})
		}
	}
	return updates, nil
}

func get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // the caller gives the address
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readLimited(response.Body, response.ContentLength)
}

// check decodes every language of a file.
func (k kind) check(text []byte) error {
	records, err := k.divide(text)
	if err != nil {
		return err
	}
	for code, record := range records {
		if err := k.decode(record, empty()); err != nil {
			return fmt.Errorf("the record of %.20q: %w", code, err)
		}
	}
	return nil
}
