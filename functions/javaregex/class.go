package javaregex

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// class reads what follows a [.
func (t *translator) class(depth int) (set, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("classes nest deeper than the limit of %d", maxNesting)
	}
	negated, all := t.accept("^"), set{}.complement()
	var items []set // since the last &&
	for first := true; ; first = false {
		t.skipComments()
		var item set
		var err error
		switch {
		case t.rest == "":
			return nil, errors.New(`unclosed character class; write \\[ for a bracket`)
		case !first && t.accept("]"):
			if all = narrowed(all, items); negated {
				all = all.complement()
			}
			return all, nil
		case t.accept("&&"):
			all, items = narrowed(all, items), nil
			continue
		case t.accept("["):
			item, err = t.class(depth + 1)
		default:
			item, err = t.classItem()
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}

// narrowed is what all has in common with one side of &&. A side with no items changes nothing.
func narrowed(all set, items []set) set {
	if items == nil {
		return all
	}
	return all.intersect(union(items...))
}

// classItem reads a character, a range or a predefined set.
func (t *translator) classItem() (set, error) {
	if t.accept(`\Q`) {
		quoted, _ := t.until(`\E`)
		var all set
		for _, c := range quoted {
			all = append(all, t.flags.cased(c, c)...)
		}
		return union(all), nil
	}
	low, predefined, err := t.classCharacter()
	if err != nil || predefined != nil {
		return predefined, err
	}
	if len(t.rest) < 2 || t.rest[1] == ']' || t.rest[1] == '[' || !t.accept("-") {
		return t.flags.cased(low, low), nil
	}
	high, predefined, err := t.classCharacter()
	if err == nil && (predefined != nil || high < low) {
		err = errors.New("illegal character range")
	}
	return t.flags.cased(low, high), err
}

func (t *translator) classCharacter() (c rune, predefined set, err error) {
	if t.accept(`\`) {
		return t.escapedItem()
	}
	return t.next(), nil, nil
}

// cased is a range with the other cases that the i flag adds. Without the u flag it knows only the letters of ASCII.
func (f flags) cased(low, high rune) set {
	all := set{{low, high}}
	switch {
	case f.caseless && f.unicodeCase:
		lastCased := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
		for c := low; c <= min(high, lastCased); c++ {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				all = append(all, charRange{other, other})
			}
		}
	case f.caseless:
		for _, first := range "Aa" {
			if from, to := max(low, first), min(high, first+25); from <= to {
				all = append(all, charRange{from ^ 0x20, to ^ 0x20})
			}
		}
	}
	return union(all)
}

// predefined is the set for \d, \p{…} and the like, whose capital letter negates them.
func (t *translator) predefined(letter rune) (set, error) {
	name := string(unicode.ToLower(letter))
	switch {
	case name == "p" && t.accept("{"):
		name, _ = t.until("}")
	case name == "p":
		name = string(t.next())
	}
	named := t.flags.named(name)
	if len(named) == 0 {
		return nil, fmt.Errorf("unknown character property name {%s}", name)
	}
	if unicode.IsUpper(letter) {
		return named.complement(), nil
	}
	return named, nil
}

// named is empty for an unknown name.
func (f flags) named(name string) set {
	for _, prefix := range [...]string{"In", "block=", "blk="} {
		if block, ok := strings.CutPrefix(name, prefix); ok {
			return blockRange(strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(block)))
		}
	}
	switch {
	case f.unicodeClasses && name == "d":
		return setOfTables(unicode.Nd)
	case f.unicodeClasses && name == "s":
		return setOfTables(unicode.White_Space)
	case f.unicodeClasses && name == "w":
		return setOfTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)
	}
	if bounds, ok := map[string]string{
		"d": "09", "Digit": "09", "w": "09AZ__az", "s": "\t\r  ", "Space": "\t\r  ", "Blank": "\t\t  ",
		"Lower": "az", "Upper": "AZ", "Alpha": "AZaz", "Alnum": "09AZaz", "XDigit": "09AFaf", "ASCII": "\x00\x7f",
		"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Cntrl": "\x00\x1f\x7f\x7f",
		"h": "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
		"v": "\n\r\u0085\u0085\u2028\u2029",
	}[name]; ok {
		return setOf(bounds)
	}
	if table := unicodeProperty(name); table != nil {
		return setOfTables(table)
	}
	return nil
}

// blocks has a line for each name that Java 8 has for a Unicode block, with its first and last character.
//
//go:embed blocks.txt
var blocks string

func blockRange(block string) set {
	var first, last rune
	_, bounds, _ := strings.Cut("\n"+blocks, "\n"+block+" ")
	if _, err := fmt.Sscanf(bounds, "%x %x", &first, &last); err != nil {
		return nil
	}
	return set{{first, last}}
}

// unicodeProperty is the table of a category, script or property, or nil.
func unicodeProperty(name string) *unicode.RangeTable {
	if _, value, ok := strings.Cut(name, "="); ok {
		name = value
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "Is"), "java")
	if category := unicode.Categories[name]; category != nil {
		return category
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, name) {
			return table
		}
	}
	return map[string]*unicode.RangeTable{
		"alphabetic": unicode.L, "letter": unicode.L, "lowercase": unicode.Ll, "uppercase": unicode.Lu, "titlecase": unicode.Lt,
		"digit": unicode.Nd, "punctuation": unicode.P, "control": unicode.Cc, "whitespace": unicode.White_Space,
		"white_space": unicode.White_Space, "ideographic": unicode.Ideographic,
	}[strings.ToLower(name)]
}
