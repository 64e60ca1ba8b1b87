package testenv

import "path/filepath"

// UDData returns a folder of tiny inventories for "fi" and "en", in the layout of UD's own.
func UDData() string { return filepath.Join(Root(), "corpus", "inventory", "testdata", "ud-data") }
