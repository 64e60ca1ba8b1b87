package hub

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Commit is the revision of every model's main branch.
const Commit = "0123456789abcdef0123456789abcdef01234567"

// A Server answers as the Hub does: with a small file at once, and for weights
// with the place where they are stored.
type Server struct {
	URL string
	// Meddle, if set, answers a request for weights in the server's place.
	Meddle func(w http.ResponseWriter, r *http.Request, weights []byte)

	mu       sync.Mutex
	requests []string
}

// Serve offers models, by id, until the test ends.
func Serve(tb testing.TB, models map[string]map[string][]byte) *Server {
	s := new(Server)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Range")))
		id, rest, _ := strings.Cut(r.URL.Path[1:], "/resolve/")
		revision, name, _ := strings.Cut(rest, "/")
		data, ok := models[id][name]
		w.Header().Set("X-Repo-Commit", cmp.Or(strings.TrimPrefix(revision, "main"), Commit))
		switch {
		case !ok:
			http.NotFound(w, r)
		case !strings.HasSuffix(name, ".safetensors"):
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
			Send(w, r, data)
		case r.URL.RawQuery == "":
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(data)))
			http.Redirect(w, r, r.URL.Path+"?stored", http.StatusFound)
		case s.Meddle != nil:
			s.Meddle(w, r, data)
		default:
			Send(w, r, data)
		}
	}))
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Send answers with data, or with the range of it that was asked for.
func Send(w http.ResponseWriter, r *http.Request, data []byte) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

// Requests returns the method, path and range of those since the last call.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Environment returns the variables that give a program this server for the Hub,
// and empty caches in dir.
func (s *Server) Environment(dir string) map[string]string {
	return map[string]string{
		"HF_ENDPOINT": s.URL, "HF_HOME": dir, "XDG_CACHE_HOME": dir, "HOME": dir, "LocalAppData": dir,
		"HF_HUB_CACHE": "", "HUGGINGFACE_HUB_CACHE": "", "HF_HUB_OFFLINE": "", "HF_TOKEN": "",
	}
}

// Use sets those variables for the rest of a test.
func (s *Server) Use(tb testing.TB) {
	for name, value := range s.Environment(tb.TempDir()) {
		tb.Setenv(name, value)
	}
}
