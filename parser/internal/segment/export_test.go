package segment

import "testing"

// UseBuiltIn puts what [Build] returned in the place of what is built in, until the test ends.
func UseBuiltIn(tb testing.TB, data []byte) {
	shipped, other := builtIn, readCollection(data)
	builtIn = func() *collection { return other }
	tb.Cleanup(func() { builtIn = shipped })
}
