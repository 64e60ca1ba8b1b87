package campaign

import "rehang/store"

// Pause lets go of every project's store, and stays away until resume is called.
func Pause() (resume func()) { return store.Pause() }
