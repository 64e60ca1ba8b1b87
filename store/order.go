package store

import (
	"encoding/hex"
	"slices"
)

// An Order is a sentence's place in the corpus, apart from its identity. Orders
// compare as strings: read them as the digits of a fraction in base 256, with
// no trailing zero, so that there is always room between two.
type Order string

// MarshalText returns the order in hexadecimal.
func (o Order) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, []byte(o)), nil }

// UnmarshalText reads an order in hexadecimal.
func (o *Order) UnmarshalText(text []byte) error {
	digits, err := hex.AppendDecode(nil, text)
	*o = Order(digits)
	return err
}

// Between returns n increasing orders between low and high. An empty low is the
// start of the corpus, and an empty high its end.
func Between(low, high Order, n int) []Order {
	prefix := appendGap(nil, low, high)
	width := 1
	for room := 255; room < n; room *= 255 {
		width++
	}
	orders := make([]Order, n)
	digits := slices.Concat(prefix, make([]byte, width))
	for i := range orders {
		for place, rest := len(digits)-1, i; place >= len(prefix); place, rest = place-1, rest/255 {
			digits[place] = byte(rest%255 + 1)
		}
		orders[i] = Order(digits)
	}
	return orders
}

// appendGap appends a short prefix such that whatever extends it lies between
// low and high. It takes the first free digit, as corpora mostly grow at the end.
func appendGap(prefix []byte, low, high Order) []byte {
	if low == "" && (high == "" || high[0] > 0) {
		return append(prefix, 0)
	}
	lo, hi := 0, 256
	if low != "" {
		lo, low = int(low[0]), low[1:]
	}
	if high != "" {
		hi, high = int(high[0]), high[1:]
	}
	switch {
	case hi-lo > 1:
		return append(prefix, byte(lo+1))
	case hi == lo:
		return appendGap(append(prefix, byte(lo)), low, high)
	}
	return appendGap(append(prefix, byte(lo)), low, "")
}
