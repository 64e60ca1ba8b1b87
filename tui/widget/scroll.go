package widget

import tea "charm.land/bubbletea/v2"

// Scroll returns the first of size positions to show, out of total, so that at
// is among them with a margin. It moves from first no further than it must.
func Scroll(first, at, size, total, margin int) int {
	margin = min(margin, (size-1)/2)
	first = min(max(first, at+margin-size+1), at-margin)
	return max(min(first, total-size), 0)
}

// WheelKey returns the arrow that a turn of the mouse wheel stands for.
func WheelKey(m tea.Mouse) tea.KeyPressMsg {
	if m.Button == tea.MouseWheelUp || m.Button == tea.MouseWheelLeft {
		return tea.KeyPressMsg{Code: tea.KeyUp}
	}
	return tea.KeyPressMsg{Code: tea.KeyDown}
}
