//go:build !unix

package console

// SuspendPolitely has nothing to do where there is no Ctrl-Z.
func SuspendPolitely() {}
