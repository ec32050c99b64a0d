package english

import (
	"context"
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/download"
)

var (
	sentenceEnd = regexp.MustCompile(`[a-z]{3} ?[.?] `)
	// plain has no quotes, brackets or markup, which a cut might leave open.
	plain = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 ,'%$.-]+[a-z0-9] ?[.?]$`)
)

// Sentences returns whole sentences of 5 to 28 words, with their punctuation: as many from each of
// an encyclopedia, news and film reviews.
func Sentences(ctx context.Context, f *download.Fetcher) (all []string, _ error) {
	const each = 2000
	unescape := strings.NewReplacer(" @-@ ", "-", " @,@ ", ",", " @.@ ", ".") // WikiText's marks
	for _, files := range [][]download.File{englishFiles[:2], englishFiles[2:3], englishFiles[4:]} {
		texts, err := textsOf(ctx, f, files)
		if err != nil {
			return nil, err
		}
		var found []string
		for line := range strings.Lines(unescape.Replace(strings.Join(texts, "\n"))) {
			start := 0
			for _, end := range append(sentenceEnd.FindAllStringIndex(line, -1), []int{0, len(line)}) {
				s := strings.TrimSpace(line[start:end[1]])
				if start = end[1]; plain.MatchString(s) && 5 <= strings.Count(s, " ") && strings.Count(s, " ") < 28 {
					found = append(found, s)
				}
			}
		}
		for i := range min(each, len(found)) {
			all = append(all, found[i*max(len(found), each)/each])
		}
	}
	return all, nil
}
