package wordnet

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

var fileNames = [classes]string{"noun", "verb", "adj", "adv"}

// An address is a synset's place in the data files.
type address struct {
	class  Class
	offset string
}

// Parse reads data.*, *.exc and index.sense in the folder wordnet, as wndb(5) and
// senseidx(5) describe them. They must have been checked to be WordNet's own.
func Parse(files map[string]string) *Lexicon {
	p := parser{Lexicon: New(), synsets: map[address]*Synset{}}
	for class := range classes {
		for fields := range records(files["wordnet/data."+fileNames[class]]) {
			p.readSynset(class, fields)
		}
		for fields := range records(files["wordnet/"+fileNames[class]+".exc"]) {
			for _, base := range fields[1:] {
				p.AddIrregular(Lemma{base, class}, fields[0])
			}
		}
	}
	for fields := range records(files["wordnet/index.sense"]) {
		p.readUses(fields)
	}
	return p.Lexicon
}

// records yields the fields of each line, without the licence and the glosses.
func records(file string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var fields []string
		for line := range strings.Lines(file) {
			line, _, _ = strings.Cut(line, "|")
			if fields = slices.AppendSeq(fields[:0], strings.FieldsSeq(line)); line[0] != ' ' && !yield(fields) {
				return
			}
		}
	}
}

type parser struct {
	*Lexicon
	synsets map[address]*Synset
}

// synset makes a synset when it is first named, which may be before its own line.
func (p parser) synset(at address) *Synset {
	if p.synsets[at] == nil {
		p.synsets[at] = &Synset{}
	}
	return p.synsets[at]
}

func number(field string, base int) int {
	n, _ := strconv.ParseInt(field, base, 32) // The files have been checked.
	return int(n)
}

// counted splits off a count, and that many groups of size fields.
func counted(fields []string, base, size int) (groups iter.Seq[[]string], rest []string) {
	end := 1 + size*number(fields[0], base)
	return slices.Chunk(fields[1:end], size), fields[end:]
}

func (p parser) readSynset(class Class, fields []string) {
	synset := p.synset(address{class, fields[0]})
	words, rest := counted(fields[3:], 16, 2)
	for word := range words {
		text, _, _ := strings.Cut(word[0], "(") // An adjective's position may follow.
		lower := strings.ToLower(text)
		p.Add(Lemma{lower, class}, synset).Name = lower != text
	}
	pointers, rest := counted(rest, 10, 4)
	for pointer := range pointers {
		switch pointer[0] {
		case "@", "&", "^", "$":
			if pointer[3] == "0000" { // The others join words, not meanings.
				synset.Near = append(synset.Near, p.synset(address{class, pointer[1]}))
			}
		case ";u":
			synset.Marked = true
		}
	}
	if class != Verb {
		return
	}
	frames, _ := counted(rest, 10, 3)
	for frame := range frames {
		for i, sense := range synset.Senses {
			if only := number(frame[2], 16); only == 0 || only == i+1 {
				sense.Frames |= 1 << number(frame[1], 10)
			}
		}
	}
}

func (p parser) readUses(fields []string) {
	text, key, _ := strings.Cut(fields[0], "%")
	class := [...]Class{Noun, Verb, Adjective, Adverb, Adjective}[key[0]-'1']
	for _, sense := range p.synset(address{class, fields[1]}).Senses {
		if sense.Text == text {
			sense.Rank, sense.Uses = number(fields[2], 10), number(fields[3], 10)
		}
	}
}
