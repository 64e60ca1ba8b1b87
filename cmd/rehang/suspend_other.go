//go:build !unix

package main

// suspendPolitely has nothing to do where there is no Ctrl-Z.
func suspendPolitely() {}
