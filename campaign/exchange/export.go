package exchange

import (
	"cmp"
	"context"
	"io"
	"strings"

	"rehang/campaign"
	"rehang/campaign/inbox"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// Export writes a layer as one file, in corpus order. No lock is held while it writes.
func Export(ctx context.Context, w io.Writer, layer *campaign.Export) error {
	return write(w, layer.Project(), func(use func(*store.Revision) error) error { return layer.Revisions(ctx, use) })
}

// ExportAssigned prepares name's sentences, as name may see them, to be worked on
// elsewhere. Each is stamped, so that [Import] knows it again, and has its state,
// name's open flags, and their letters about it.
func ExportAssigned(ctx context.Context, p *campaign.Project, name string, sel campaign.Selection) (*campaign.Export, error) {
	identity, err := p.Identity()
	if err != nil {
		return nil, err
	}
	flags, err := p.Flags(name)
	if err != nil {
		return nil, err
	}
	std, err := p.Standard()
	if err != nil {
		return nil, err
	}
	letters, err := inbox.New(p, name).Letters()
	if err != nil {
		return nil, err
	}
	told := map[store.ID][]string{}
	for _, l := range letters {
		if !l.Ruling {
			told[l.ID] = append(told[l.ID], strings.Join(strings.Fields("# "+treebank.NoteKey+" = "+l.String()), " "))
		}
	}
	return p.Assigned(ctx, name, sel, func(tree *conllu.Sentence, id store.ID, from store.Seq, state treebank.State) {
		tree.SetMeta(stampKey, stamp{identity, id, from, digest(tree, p.Settings.Columns), name, std.Now()}.String())
		treebank.SetState(tree, state)
		tree.Comments = append(tree.Comments, told[id]...)
		for _, flag := range flags[id] {
			treebank.AddNote(tree, flag)
		}
	})
}

// write writes as a file the revisions that each gives. It may ask for them twice.
func write(w io.Writer, p *campaign.Project, each func(use func(*store.Revision) error) error) error {
	if plus, err := p.HasExtraColumns(); err != nil {
		return err
	} else if !plus {
		return each(func(rev *store.Revision) error {
			_, err := io.WriteString(w, rev.Text)
			return err
		})
	}
	// A CoNLL-U Plus file declares its columns once, so they must all be known first.
	var layout *conllu.Sentence // has them
	unified := func(use func(*conllu.Sentence) error) error {
		return each(func(rev *store.Revision) error {
			s, err := rev.Tree()
			if err != nil {
				return err
			}
			layout = cmp.Or(layout, &conllu.Sentence{Columns: s.Layout()})
			conllu.Unify([]*conllu.Sentence{layout, s})
			return use(s)
		})
	}
	if err := unified(func(*conllu.Sentence) error { return nil }); err != nil {
		return err
	}
	out := conllu.NewWriter(w)
	return cmp.Or(unified(out.Write), out.Flush())
}
