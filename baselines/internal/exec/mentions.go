package exec

import (
	"index/suffixarray"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// computedName matches the fixed start of a name such as part-* or part-{n}.
	computedName = regexp.MustCompile(`([\w-]{3,}\.?)(?:[*{$]|%\d*[sd]|["'] *\+)`)
	// listing matches code that lists a folder other than a subfolder that it names.
	listing = regexp.MustCompile(`(?i)\b(listdir|scandir|iterdir|walk|read_?dir(sync)?|list\.files)\(\s*([^"'\s]|["']\./?["'])|` +
		`glob.*["'/]\*(\.\*)?["']|\bfor \w+ in (\./)?\*[;\s]|\$\(ls\b`)
	document = regexp.MustCompile(`\.(md|tex|html|pdf|png|svg|ipynb|out|err)$`)
)

// mentions is what some code or settings say of files.
type mentions struct {
	text   *suffixarray.Index
	starts map[string]bool // of computed names
	lists  bool
}

func mentionsIn(text []byte) mentions {
	m := mentions{suffixarray.New(text), map[string]bool{}, listing.Match(text)}
	for _, match := range computedName.FindAllSubmatch(text, -1) {
		m.starts[string(match[1])] = true
	}
	return m
}

func (m mentions) holds(part string) bool { return len(m.text.Lookup([]byte(part), 1)) > 0 }

// include looks for a file's name, its stem in quotes, or a pattern such as *.txt, {name}.txt
// or part-*. Code goes by its bare stem, and a folder by its name in quotes or before a slash.
func (m mentions) include(e entry) bool {
	name, extension := filepath.Base(e.path), filepath.Ext(e.path)
	stem := strings.TrimSuffix(name, extension)
	switch {
	case e.folder:
		return slices.ContainsFunc([]string{name + "/", `"` + name + `"`, "'" + name + "'", "/" + name + `"`, "/" + name + "'"}, m.holds)
	case code.MatchString(e.path):
		return m.holds(stem)
	}
	for end := range name {
		if m.starts[name[:end]] {
			return true
		}
	}
	return m.holds(name) || m.holds(`"`+stem+`"`) || m.holds("'"+stem+"'") ||
		extension != "" && slices.ContainsFunc([]string{"*", "}", `"`, "'", "%s", "%d"}, func(before string) bool { return m.holds(before + extension) })
}

// mayList says whether a program could come upon a file by listing its own folder, and take it for data.
func (m mentions) mayList(dir string, e entry) bool {
	name := filepath.Base(e.path)
	return m.lists && !e.folder && filepath.Dir(e.path) == dir && !code.MatchString(e.path) && !document.MatchString(name) && !scratch.MatchString(name)
}
