package widget

import "charm.land/bubbles/v2/progress"

// BarWidth is that of a bar in a header or a row.
const BarWidth = 12

// Share returns a part of a whole, which may be empty, for a [Bar].
func Share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// Bar returns a share, from 0 to 1, as a styled bar.
func Bar(share float64, width int) string {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '╌'))
	bar.FullColor, bar.EmptyColor = Good.GetForeground(), Normal.GetForeground()
	return bar.ViewAs(share)
}
