package study

import "math"

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// meanAndSD returns the sample standard deviation, which is NaN for one value.
func meanAndSD(values []float64) (m, sd float64) {
	m = mean(values)
	for _, v := range values {
		sd += (v - m) * (v - m)
	}
	return m, math.Sqrt(sd / float64(len(values)-1))
}

// pearson returns the correlation of x and y; NaN if either is constant.
func pearson(x, y []float64) float64 {
	mx, my := mean(x), mean(y)
	var xy, xx, yy float64
	for i := range x {
		dx, dy := x[i]-mx, y[i]-my
		xy, xx, yy = xy+dx*dy, xx+dx*dx, yy+dy*dy
	}
	return xy / math.Sqrt(xx*yy)
}

// errorReduction is the percentage of the baseline's errors that score avoids.
// It is not finite if the baseline makes none.
func errorReduction(score, baseline float64) float64 {
	return 100 * (score - baseline) / (100 - baseline)
}
