package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"rehang/internal/files"
)

// patience is how long the Hub may be silent.
var patience = time.Minute

// attempts is how often a transfer may break off without getting any further.
const attempts = 3

// A Plan is some files of one commit.
type Plan struct {
	repo   Repo
	commit string
	files  []file
}

type file struct {
	name string
	sum  string // SHA-256 or, for a small file, git's SHA-1
	size int64
}

// Plan asks the Hub about a first file, which fixes the commit.
func (r Repo) Plan(ctx context.Context, name string) (*Plan, error) {
	p := &Plan{repo: r}
	return p, p.Add(ctx, name)
}

// Add asks about more files, and adds all or none. One that the model lacks is an fs.ErrNotExist.
func (p *Plan) Add(ctx context.Context, names ...string) error {
	added := p.files
	for _, name := range names {
		f, err := p.describe(ctx, name)
		if err != nil {
			return err
		}
		added = append(added, f)
	}
	p.files = added
	return nil
}

// Dir returns the folder in which the files will be.
func (p *Plan) Dir() string { return p.repo.path("snapshots", p.commit) }

// Bytes returns how much is still to come.
func (p *Plan) Bytes() (n int64) {
	for _, f := range p.files {
		n += f.size - p.have(f)
	}
	return n
}

func (p *Plan) blob(f file) string    { return p.repo.path("blobs", f.sum) }
func (p *Plan) partial(f file) string { return p.blob(f) + ".incomplete" }

// have returns how much of a file is in the cache.
func (p *Plan) have(f file) int64 {
	for _, path := range []string{filepath.Join(p.Dir(), f.name), p.blob(f), p.partial(f)} {
		if info, err := os.Stat(path); err == nil {
			return min(info.Size(), f.size)
		}
	}
	return 0
}

type missingError struct{ name string }

func (e missingError) Error() string { return "the Hub has no " + e.name + " for it" }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

// request asks for a file. The client takes proxies from the environment, and does
// not pass the token on to another host.
func (p *Plan) request(ctx context.Context, client *http.Client, method, name string, from int64) (*http.Response, error) {
	if offline() {
		return nil, errors.New("it is not in the cache, and HF_HUB_OFFLINE is set")
	}
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", endpoint(), p.repo.ID, cmp.Or(p.commit, p.repo.Revision), name)
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "rehang")
	req.Header.Set("Accept-Encoding", "identity")
	if from > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := client.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s cannot be reached (%w): check the network and any proxy", req.URL.Host, failed.Err)
	}
	if resp.StatusCode < http.StatusBadRequest {
		return resp, nil
	}
	_ = resp.Body.Close() // it was only read
	switch resp.StatusCode {
	case http.StatusNotFound:
		return nil, missingError{name}
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%s answers %s: check the id, and set HF_TOKEN if the model is private", req.URL.Host, resp.Status)
	}
	return nil, fmt.Errorf("%s answers %s: try again later", req.URL.Host, resp.Status)
}

func (p *Plan) describe(ctx context.Context, name string) (file, error) {
	// The Hub describes a large file as it sends one on to where the file is stored.
	client := &http.Client{Timeout: patience, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if req.Response.Header.Get("X-Linked-Etag") != "" && req.Response.Header.Get("X-Linked-Size") != "" || len(via) > 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	resp, err := p.request(ctx, client, http.MethodHead, name, 0)
	if err != nil {
		return file{}, err
	}
	_ = resp.Body.Close() // there is none
	// header returns the first of some headers that any answer on the way had.
	header := func(names ...string) string {
		for _, name := range names {
			for r := resp; r != nil; r = r.Request.Response {
				if value := r.Header.Get(name); value != "" {
					return value
				}
			}
		}
		return ""
	}
	f := file{name: name, sum: strings.Trim(header("X-Linked-Etag", "ETag"), `W/"`)}
	f.size, err = strconv.ParseInt(header("X-Linked-Size", "Content-Length"), 10, 64)
	p.commit = cmp.Or(p.commit, header("X-Repo-Commit"))
	if err != nil || f.size < 0 || !hexName.MatchString(f.sum) || !hexName.MatchString(p.commit) {
		return f, fmt.Errorf("%s gives no commit, size or checksum for %s, as the Hub would: check HF_ENDPOINT and any proxy", resp.Request.URL.Host, name)
	}
	return f, nil
}

// Fetch brings the files into the cache. progress may be nil.
func (p *Plan) Fetch(ctx context.Context, progress func(done, total int64)) error {
	total := p.Bytes()
	for _, f := range p.files {
		err := p.fetch(ctx, f, func() {
			if progress != nil {
				progress(max(total-p.Bytes(), 0), total)
			}
		})
		if err != nil {
			return err
		}
	}
	if p.repo.Revision == p.commit {
		return nil
	}
	if err := os.MkdirAll(p.repo.path("refs"), 0o777); err != nil {
		return err
	}
	return files.Write(p.repo.path("refs", p.repo.Revision), func(w io.Writer) error {
		_, err := io.WriteString(w, p.commit)
		return err
	})
}

func (p *Plan) fetch(ctx context.Context, f file, moved func()) error {
	locks := filepath.Join(cache(), ".locks", p.repo.folder())
	for _, dir := range []string{locks, p.repo.path("blobs"), p.Dir()} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(locks, f.sum+".lock"))
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer lock.Unlock() //nolint:errcheck // closing the file lets go of it in any case

	link := filepath.Join(p.Dir(), f.name)
	if _, err := os.Stat(link); err == nil {
		return nil
	}
	if _, err := os.Stat(p.blob(f)); err != nil {
		if err := p.download(ctx, f, moved); err != nil {
			return err
		}
	}
	_ = os.Remove(link) // it may dangle
	if os.Symlink(filepath.Join("..", "..", "blobs", f.sum), link) == nil {
		return nil
	}
	return os.Rename(p.blob(f), link) // Windows allows links only to some
}

// download completes a partial file and, if its checksum is right, makes it the blob.
func (p *Plan) download(ctx context.Context, f file, moved func()) error {
	out, err := os.OpenFile(p.partial(f), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer out.Close() //nolint:errcheck // it is closed before it is renamed
	for failures := 0; p.have(f) < f.size; {
		before := p.have(f)
		err := p.resume(ctx, f, out, moved)
		if p.have(f) <= before {
			failures++
		}
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || failures == attempts || ctx.Err() != nil {
			return fmt.Errorf("%w; the next try goes on from what has arrived", cmp.Or(ctx.Err(), err, io.ErrUnexpectedEOF))
		}
	}
	sum := sha256.New()
	if len(f.sum) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", f.size)
	}
	_, err = io.Copy(sum, io.NewSectionReader(out, 0, f.size+1))
	if err := cmp.Or(err, out.Sync(), out.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.sum {
		return errors.Join(fmt.Errorf("%s arrived damaged (its checksum is wrong) and was thrown away: try again", f.name), os.Remove(p.partial(f)))
	}
	return os.Rename(p.partial(f), p.blob(f))
}

// resume adds to a partial file until the transfer ends.
func (p *Plan) resume(ctx context.Context, f file, out *os.File, moved func()) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(patience, func() { stop(errors.New("the download has stalled")) })
	defer silence.Stop()
	at := p.have(f)
	resp, err := p.request(ctx, http.DefaultClient, http.MethodGet, f.name, at)
	if err != nil {
		return err
	}
	defer resp.Body.Close() //nolint:errcheck // it was only read
	if resp.StatusCode != http.StatusPartialContent {
		at = 0
	}
	for at < f.size {
		n, err := io.CopyN(io.NewOffsetWriter(out, at), resp.Body, min(1<<18, f.size-at))
		at += n
		silence.Reset(patience)
		moved()
		if err != nil {
			return fmt.Errorf("the download of %s broke off: %w", f.name, cmp.Or(context.Cause(ctx), err))
		}
	}
	return nil
}
