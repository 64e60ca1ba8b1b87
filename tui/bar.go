package tui

import (
	"charm.land/bubbles/v2/progress"

	"rehang/tui/widget"
)

// Bar returns a share, from 0 to 1, as a styled bar.
func Bar(share float64, width int) string {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '╌'))
	bar.FullColor, bar.EmptyColor = widget.Good.GetForeground(), widget.Normal.GetForeground()
	return bar.ViewAs(share)
}
