package render

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ctrltext/ctrltext/reports"
)

const latexPreamble = `\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,array,booktabs}
\usepackage[margin=2cm]{geometry}
\setlength{\tabcolsep}{4pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\begin{document}
\raggedright

`

type latex struct{ text strings.Builder }

// latexSymbols spells what TeX would obey, read as an argument of the \\ before it,
// or not find in a text font.
var latexSymbols = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'`': `\textasciigrave{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`,
	'±': `$\pm$`, '↑': `$\uparrow$`, '↓': `$\downarrow$`, '†': `\dag{}`, '‡': `\ddag{}`, '§': `\S{}`, '¶': `\P{}`, '′': `$'$`, '−': `$-$`,
	'λ': `$\lambda$`, 'η': `$\eta$`, 'α': `$\alpha$`, 'ρ': `$\rho$`,
	'“': "``", '”': `''`, '–': `--`, '—': `---`, '’': `'`,
}

// escapeLaTeX writes a character that pdflatex cannot set as its code point.
func escapeLaTeX(text string) string {
	var escaped strings.Builder
	for _, r := range norm.NFC.String(strings.Join(words(text), " ")) {
		accentedLatin := r < 'ƀ' && norm.NFD.String(string(r))[0] <= unicode.MaxASCII
		switch symbol, ok := latexSymbols[r]; {
		case ok:
			escaped.WriteString(symbol)
		case r <= unicode.MaxLatin1 || accentedLatin:
			escaped.WriteRune(r)
		default:
			fmt.Fprintf(&escaped, `\texttt{%U}`, r)
		}
	}
	return escaped.String()
}

// latexSpellings has each character that needs no code point, for the page to copy its tables by.
func latexSpellings() map[string]string {
	spellings := map[string]string{" ": " "}
	for r := '!'; r < 'ƀ'; r++ {
		spellings[string(r)] = escapeLaTeX(string(r))
	}
	for r, symbol := range latexSymbols {
		spellings[string(r)] = symbol
	}
	return spellings
}

func (l *latex) heading(level int, text string) {
	fmt.Fprintf(&l.text, "\\%ssection*{%s}\n\n", strings.Repeat("sub", level-1), escapeLaTeX(text))
}

func (l *latex) print(paragraphs ...string) {
	for _, p := range paragraphs {
		l.text.WriteString(escapeLaTeX(p) + "\n\n")
	}
}

func (l *latex) verbatim(lines ...string) {
	for _, line := range lines {
		l.text.WriteString(`\texttt{\footnotesize ` + escapeLaTeX(line) + "}\n\n")
	}
}

func (l *latex) grid(g reports.Grid) {
	columns := "l"
	wraps := len(g.TextWidths) > 1 // Several columns of text fit only if they do.
	if wraps {
		columns = ""
		for _, width := range g.TextWidths {
			columns += fmt.Sprintf(`>{\raggedright\arraybackslash}p{%dem}`, width/2)
		}
	}
	columns += strings.Repeat("r", len(g.Header)-len(g.TextWidths))
	fmt.Fprintf(&l.text, "\\begin{center}\\footnotesize\n\\begin{tabular}{%s}\n\\toprule\n", columns)
	l.line(reports.Line{Fields: reports.Plain(g.Header...)})
	for i, line := range g.Lines {
		if i == 0 || line.Kind == reports.BlockLine || line.Kind == reports.TotalLine {
			l.text.WriteString("\\midrule\n")
		} else if wraps {
			l.text.WriteString("\\addlinespace\n")
		}
		l.line(line)
	}
	l.text.WriteString("\\bottomrule\n\\end{tabular}\n\\end{center}\n\n")
}

func (l *latex) line(line reports.Line) {
	texts := make([]string, len(line.Fields))
	for i, f := range line.Fields {
		text := escapeLaTeX(f.Text)
		switch {
		case text == "":
		case f.Best:
			text = `\textbf{` + text + `}`
		case line.Kind == reports.BlockLine:
			text = `\emph{` + text + `}`
		case line.Kind == reports.PublishedLine:
			text = `\quad{\scriptsize ` + text + `}`
		}
		if f.Aside != "" {
			text += ` {\scriptsize(` + escapeLaTeX(f.Aside) + `)}`
		}
		texts[i] = text
	}
	l.text.WriteString(strings.Join(texts, " & ") + " \\\\\n")
}

func (l *latex) flush(w io.Writer) error {
	_, err := io.WriteString(w, latexPreamble+l.text.String()+"\\end{document}\n")
	return err
}
