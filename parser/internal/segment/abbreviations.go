package segment

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// An abbreviation says where the full stop after a common one may end a sentence.
// None does before a small letter.
type abbreviation uint8

const (
	unlisted  abbreviation = iota
	trailing               // before anything else: etc.
	numbering              // not before a number; many are also words: No., Art.
	title                  // only after a name: St. Paul, but Main St.
	leading                // nowhere: Prof., e.g.
)

// abbreviations has those that are common in languages written in the Latin, Cyrillic and
// Greek alphabets. One that is also a common word in any of them is listed only as numbering.
// One that is listed with a small letter may also have a capital.
var abbreviations = sync.OnceValue(func() map[string]abbreviation {
	all := map[string]abbreviation{}
	for kind, list := range map[abbreviation]string{
		leading: `Mr Mrs Ms Mx Messrs dr Drs prof Profs Rev Revd Hon Pres Gov Sen Rep Capt Lt Sgt Cpl Col Cmdr Adm Supt Asst Assoc
			approx appr e.g i.e cf vs viz incl excl
			Hr Hrn Frl Dipl bzw z.B d.h vgl ggf inkl evtl sog bspw bzgl zzgl insb u.a z.T i.d.R
			Mme Mmes Mlle MM Mgr Pr p.ex c.-à-d Sra Srta Sres Sras Dra Dña Lic Ing Exmo Exma Profa aprox p.ej Avda
			Sig Sig.ra Dott Dott.ssa Avv dhr mevr bijv bv d.w.z o.a m.b.t t.ex bl.a f.eks dvs d.v.s t.d þ.e esim
			np tzw tzn tj m.in inż mgr ks tzv např napr resp npr Mgr Bc MUDr JUDr PhDr RNDr Doç Yrd örn bkz Bpk piem pvz
			т.е т.к т.н т.зв проф акад доц ул вул напр тов св π.χ δηλ βλ`,
		title: `St Ste Sr Mt Ft Fr Gen Maj Dept Univ Av Sta Sto`,
		numbering: `no nos nr n° núm num fig figs art vol vols ch chap sec sect para eq ex tab ed op p pp pg pag pág s S str
			ca c tel ext kl Abs Abb Bd Kap kap Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Okt Nov Dec Dez Rs č
			с стр рис табл гл ст п т д ок σελ αρ`,
		trailing: `etc Inc Ltd Corp Co Bros Jr Esq Ave Blvd Rd Ph.D a.m p.m lbs oz ft yrs hrs govt dept misc ibid
			usw Jh Mio Mrd Std ecc enz osv atd apod atď itd itp jne yms utt т.д т.п др гг руб тыс млн млрд грн κ.λπ κτλ`,
	} {
		for form := range strings.FieldsSeq(list) {
			first, size := utf8.DecodeRuneInString(form)
			if capitalised := string(unicode.ToUpper(first)) + form[size:]; size < len(form) {
				all[capitalised] = max(all[capitalised], kind)
			}
			all[form] = max(all[form], kind)
		}
	}
	return all
})

// abbreviationBefore returns what the list says of the word before a full stop, and
// where that word begins. Letters with stops between them, as in U.S., count as trailing.
func (p *passage) abbreviationBefore(stop int) (_ abbreviation, start int) {
	if p.runeAt(stop) != '.' || !p.kindAt(stop-1).isLetter() {
		return unlisted, stop
	}
	last := p.termStart(stop)
	start = last
	for stop-start < 10 && p.runeAt(start-1) == '.' && p.kindAt(start-2).isSpaced() {
		start = p.termStart(start - 1)
	}
	listed := abbreviations()[p.slice(start, stop)]
	if listed == unlisted && start < last && stop-last <= 2 && stop-start <= 8 {
		return trailing, start
	}
	return listed, start
}

// isInitial reports whether a full stop follows a letter by itself, as in J. Smith.
func (p *passage) isInitial(stop int) bool {
	k := p.kindAt(stop - 1)
	return (k == capital || k == plainLetter && !unicode.Is(unicode.Hangul, p.runes[stop-1])) &&
		(p.kindAt(stop-2) <= space || p.kindAt(stop-2) == opening || p.runeAt(stop-2) == '.')
}

// afterOrdinals are the commonest words to which German, which gives them a capital, joins a number with a full stop.
var afterOrdinals = strings.Fields(`Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember
	Jahrhundert Jahrhunderts Jh Platz Klasse Auflage Geburtstag Stock Minute Mal`)
