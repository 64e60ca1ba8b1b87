package report

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/internal/files"
)

func TestCorpusTextStaysTextInEveryPartOfThePage(t *testing.T) {
	const evil = `"><script>x</script>` + "\x1b"
	r := Report{Title: evil}
	r.Say("%s", evil)
	table := NewTable(evil, evil)
	table.Note = evil
	table.Add(evil)
	r.Table(table)
	plot := &Plot{Title: evil, Axis: evil, Series: []string{evil}}
	plot.Add(evil, At(1))
	r.Plot(plot)
	r.HeatMap(&HeatMap{evil, evil, []string{evil}, []HeatRow{{evil, []HeatCell{{evil, 1, 1}, {evil, 0, 0}}}}})
	r.Excerpts(&Excerpts{evil, 1, []Excerpt{{evil, evil, evil, evil, evil}}})

	var b strings.Builder
	if err := r.WriteHTML(&b); err != nil {
		t.Fatal(err)
	}
	page := b.String()
	if strings.Contains(page, "<script") || strings.Contains(page, "\x1b") || strings.Contains(page, "ZgotmplZ") {
		t.Errorf("unescaped text in\n%s", page)
	}
	if n := strings.Count(page, "&lt;script&gt;x&lt;/script&gt;␛"); n != 24 {
		t.Errorf("the text is shown %d times, want 24", n)
	}
}

func TestSaveNamesTablesAndKeepsThemInTheFolder(t *testing.T) {
	var r Report
	for _, title := range []string{"", "By ../../genre", "By genre, in percent"} {
		table := NewTable(title, "n")
		table.Add(1)
		table.Add(2)
		table.Brief = 1
		r.Table(table)
	}
	dir := filepath.Join(t.TempDir(), "out")
	if _, err := r.Save(dir, files.Write); err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for i := range names {
		names[i] = filepath.Base(names[i])
	}
	if want := []string{"by-genre.tsv", "by-genre_2.tsv", "report.html", "summary.tsv"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "summary.tsv")); string(data) != "n\n1\n2\n" {
		t.Errorf("summary.tsv is %q", data)
	}
}

func TestPlotAxes(t *testing.T) {
	for _, c := range []struct {
		plot   Plot
		points []Point
		want   string
	}{
		{Plot{}, []Point{{82, 80.3, 84.9}, At(math.NaN())}, "80 81 82 83 84 85"},
		{Plot{Zero: true}, []Point{{-0.3, -0.5, -0.1}}, "-0.5 -0.4 -0.3 -0.2 -0.1 0"},
		{Plot{Zero: true, Log: true}, []Point{At(0.3), At(5), At(0)}, "1/4 1/2 1 2 4 8"},
		{Plot{}, []Point{At(100)}, "99 99.5 100 100.5 101"},
	} {
		c.plot.Add("row", c.points...)
		d := c.plot.draw()
		var ticks []string
		for _, tick := range d.Ticks {
			ticks = append(ticks, tick.Text)
		}
		if got := strings.Join(ticks, " "); got != c.want {
			t.Errorf("ticks %q, want %q", got, c.want)
		}
		for _, dot := range d.Dots {
			if !(plotLeft <= dot.Low && dot.Low <= dot.X && dot.X <= dot.High && dot.High <= plotRight) {
				t.Errorf("dot %+v is off the axis", dot)
			}
		}
	}
}
