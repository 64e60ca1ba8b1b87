package tui

// The tables of keys, for the tests that take in the dashboard's too.
var (
	EditorKeys   = editorKeys
	QuestionKeys = questionKeys
	NamesKeys    = namesKeys
	PickerKeys   = &pickerKeys
	PointerKeys  = &pointerKeys
)
