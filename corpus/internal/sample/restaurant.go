package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

var venues = strings.Fields(`Amber_Fork Basil_House Bellwether Copper_Pot Damson Fennel_Yard Harbour_Lamp Juniper_Table
	Little_Quince Marrow Nettle Old_Granary Pimento Red_Ladle Saffron_Gate Samphire Tamarind_Tree The_Bramble
	The_Drover The_Heron The_Lantern The_Pantry The_Thimble The_Weir Verbena Willow_Kitchen`)

// An attribute is an optional part of a restaurant's record.
type attribute struct {
	typ     string
	options []option
}

// An option is a value with the three ways to state it. A way without % is a
// paraphrase, and an empty way does not exist.
type option struct {
	value     string
	adjective string // before the noun
	modifier  string // after the noun
	predicate string // after the subject
}

// alike returns options that share their wording.
func alike(values, adjective, modifier, predicate string) []option {
	var options []option
	for value := range strings.FieldsSeq(values) {
		options = append(options, option{value, adjective, modifier, predicate})
	}
	return options
}

// attributes are in the order that records list them.
var attributes = []attribute{
	{"eatType", alike("pub restaurant coffee_shop bistro", "", "", "")},
	{"food", alike("Greek Thai Mexican Turkish Korean Spanish Indian", "%",
		"{serving|offering|with} % {food|dishes|cuisine}", "{serves|offers|specialises in} % {food|dishes|cuisine}")},
	{"priceRange", slices.Concat(
		alike("cheap", "{%|%|low - cost}", "{with % prices|in the % price range|for small budgets}", "{is %|has % prices|costs very little}"),
		alike("moderate", "{% - priced|mid - priced}", "{with % prices|in the % price range}", "{has % prices|has a % price range|is reasonably priced}"),
		alike("high", "{% - priced|expensive}", "{with % prices|in the % price range}", "{has % prices|has a % price range|is expensive}"),
		alike("less_than_£15 £15-25 more_than_£25", "", "{with meals for|with prices of|costing} %", "{charges % a head|has a price range of %|costs %}"),
	)},
	{"customerRating", slices.Concat(
		alike("low", "{% - rated|poorly rated}", "with {a % customer rating|% ratings|poor reviews}", "{has a % customer rating|is rated %|disappoints its customers}"),
		alike("average", "% - rated", "with {a % customer rating|% ratings|mixed reviews}", "{has a % customer rating|is rated %|gets mixed reviews}"),
		alike("high", "{% - rated|highly rated}", "with {a % customer rating|% ratings|glowing reviews}", "{has a % customer rating|is rated %|delights its customers}"),
		alike("1_out_of_5", "one - star", "{rated|with a rating of} %", "{is rated %|scores % with diners|has just one star}"),
		alike("3_out_of_5", "three - star", "{rated|with a rating of} %", "{is rated %|scores % with diners|has three stars}"),
		alike("5_out_of_5", "five - star", "{rated|with a rating of} %", "{is rated %|scores % with diners|has five stars}"),
	)},
	{"area", slices.Concat(
		alike("riverside", "%", "{in the % area|on the %|by the water}", "{is in the % area|sits on the %|overlooks the river}"),
		alike("city_centre", "{%|central}", "{in the %|in the %|in the middle of town}", "{is in the %|can be found in the %|is right in town}"),
		alike("old_town", "%", "{in the %|in the %|in the historic quarter}", "{is in the %|lies in the %}"),
	)},
	{"familyFriendly", slices.Concat(
		alike("family_friendly", "{%|%|child - friendly}", "{that is %|for the whole family}", "{is %|is %|welcomes children}"),
		alike("not_family_friendly", "{%|adults - only}", "{that is %|for adults only}", "{is %|is %|does not admit children|is no place for kids}"),
	)},
	{"near", alike(`Abbey_Gardens Café_Lumière Corn_Exchange Guild_Hall Market_Cross Maple_Hotel Northgate_Station
		Regal_Cinema The_Boathouse The_Observatory Tollbridge Union_Library`, "",
		"{near|close to|next to|not far from} %", "{is near|is close to|stands beside|is a short walk from} %")},
}

// Restaurant invents a review of a name and two to five other attributes.
func Restaurant(r *rand.Rand) corpus.Instance {
	w := &writer{Rand: r}
	name := pick(w, venues)
	w.Record = corpus.Record{fact("name", name, name)}
	noun := w.expand("{place|venue|spot}")
	var facts []option
	chosen := w.Perm(len(attributes))[:w.between(2, 5)]
	slices.Sort(chosen)
	for _, i := range chosen {
		o := pick(w, attributes[i].options)
		w.Record = append(w.Record, fact(attributes[i].typ, o.value, name))
		if o.predicate == "" {
			noun = o.value
		} else {
			facts = append(facts, o)
		}
	}
	w.review(name, noun, shuffled(w, facts))
	w.fixArticles()
	return w.Instance
}

// review spreads the facts over a noun phrase and a list of predicates.
func (w *writer) review(name, noun string, facts []option) {
	var before, after, rest []option
	for _, o := range facts {
		switch {
		case o.adjective != "" && len(before) < 2 && w.chance(35):
			before = append(before, o)
		case len(after) < 2 && w.chance(50):
			after = append(after, o)
		default:
			rest = append(rest, o)
		}
	}
	phrase := func() {
		w.say("a")
		for _, o := range before {
			w.say(o.adjective, o.value)
		}
		w.say(noun)
		for _, o := range after {
			w.say(o.modifier, o.value)
		}
	}
	link := "{. It|. It|. It also|. This one|, and it}"
	switch w.IntN(6) {
	case 0:
		w.say("{There is|We found|Locals know|You can eat at}")
		phrase()
		w.say(", {called|named|known as} %", name)
	case 1:
		w.say("{For|If you want|When you fancy}")
		phrase()
		w.say(", {try|visit|head to|consider} %", name)
	case 2:
		w.say("{Come to|Have a look at|Do not miss|This is} % ,", name)
		phrase()
	case 3:
		if len(rest) > 0 {
			w.say("% ,", name)
			phrase()
			link = ","
			break
		}
		fallthrough
	default:
		w.say("% is", name)
		phrase()
	}
	if len(rest) > 0 {
		w.say(link)
		w.list(len(rest), "and", func(i int) { w.say(rest[i].predicate, rest[i].value) })
	}
	w.say(".")
}

// fixArticles writes "an" before the vowel sounds of this vocabulary.
func (w *writer) fixArticles() {
	for i, next := range w.Sentence[1:] {
		if w.Sentence[i] == "a" && strings.ContainsAny(next[:1], "aeioI") && next != "one" {
			w.Sentence[i] = "an"
		}
	}
}
