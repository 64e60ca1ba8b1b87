package serve

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	gossh "golang.org/x/crypto/ssh"

	"rehang/internal/files"
)

// hostKey returns the key in a file that only its owner can read, and makes one
// the first time. Wish would also close the folder to others, and with it the
// locks of a shared project.
func hostKey(path string) (gossh.Signer, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = newHostKey(path)
	case err == nil && info.Mode().Perm()&0o077 != 0: // as after a copy, or chmod -R
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("the host key: %w", err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the host key, which belongs to whoever first ran 'rehang serve': %w", err)
	}
	key, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s: the host key cannot be read; delete it to have a new one made, and tell people its fingerprint", path)
	}
	return key, nil
}

func newHostKey(path string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := gossh.MarshalPrivateKey(key, "")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.WriteMode(path, 0o600, func(w io.Writer) error { return pem.Encode(w, block) })
}
