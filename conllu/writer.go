package conllu

import (
	"bufio"
	"io"
	"strconv"
)

// AppendTo appends the lines of s, and the blank line that ends it, to buf.
// It does not declare a CoNLL-U Plus layout; a [Writer] does.
func (s *Sentence) AppendTo(buf []byte) []byte {
	layout := s.Layout()
	for _, comment := range s.Comments {
		if layout != nil {
			comment = redeclare(comment, layout)
		}
		buf = append(append(buf, comment...), '\n')
	}
	for id, w := range s.Rows() {
		if layout == nil {
			buf = w.appendStandard(id.appendTo(buf))
			continue
		}
		for _, column := range layout.order {
			switch text := w.text(column); {
			case text != nil && *text != "":
				buf = append(buf, *text...)
			case column == ID:
				buf = id.appendTo(buf)
			case column == Head && w.Head != NoHead:
				buf = strconv.AppendInt(buf, int64(w.Head), 10)
			default:
				buf = append(buf, '_')
			}
			buf = append(buf, '\t')
		}
		buf[len(buf)-1] = '\n'
	}
	return append(buf, '\n')
}

// appendStandard appends the rest of a row after its ID. It is the quick way for the usual columns.
func (w *Word) appendStandard(buf []byte) []byte {
	buf = appendCell(appendCell(appendCell(appendCell(appendCell(buf, w.Form), w.Lemma), w.UPOS), w.XPOS), w.Feats)
	if w.Head == NoHead {
		buf = appendCell(buf, "")
	} else {
		buf = strconv.AppendInt(append(buf, '\t'), int64(w.Head), 10)
	}
	return append(appendCell(appendCell(appendCell(buf, w.Deprel), w.Deps), w.Misc), '\n')
}

func appendCell(buf []byte, text string) []byte {
	if text == "" {
		return append(buf, '\t', '_')
	}
	return append(append(buf, '\t'), text...)
}

// redeclare returns comment, unless it declares columns other than layout.
func redeclare(comment string, layout *Columns) string {
	if key, names := SplitComment(comment); key == columnsKey {
		if declared, err := ParseColumns(names); err != nil || declared.String() != layout.String() {
			return declaration(layout)
		}
	}
	return comment
}

func declaration(layout *Columns) string { return "# " + columnsKey + " = " + layout.String() }

// String returns what [Sentence.AppendTo] appends.
func (s *Sentence) String() string { return string(s.AppendTo(make([]byte, 0, 4096))) }

// A Writer writes sentences to a file. Call Flush when done.
type Writer struct {
	out    *bufio.Writer
	layout *Columns // the layout last declared
}

// NewWriter returns a Writer to w.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 64<<10)} }

// Write writes s, declaring its columns if they are not those in force.
func (w *Writer) Write(s *Sentence) error {
	buf := w.out.AvailableBuffer()
	if layout := s.Layout(); layout != w.layout {
		if _, declared := s.Meta(columnsKey); !declared && layout.String() != w.layout.String() {
			buf = append(append(buf, declaration(layout)...), '\n')
		}
		w.layout = layout
	}
	_, err := w.out.Write(s.AppendTo(buf))
	return err
}

// WriteText is Write for the text of a sentence whose Columns are nil.
func (w *Writer) WriteText(text string) error {
	if w.layout != nil {
		text, w.layout = declaration(nil)+"\n"+text, nil
	}
	_, err := w.out.WriteString(text)
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

// WriteAll writes the sentences to w.
func WriteAll(w io.Writer, sentences []*Sentence) error {
	out := NewWriter(w)
	for _, s := range sentences {
		if err := out.Write(s); err != nil {
			return err
		}
	}
	return out.Flush()
}
