package javaregex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// flags are Java's inline flags.
type flags struct{ dotAll, multiline, comments, unixLines, unicodeClasses, caseless, unicodeCase bool }

// translator reads a Java pattern. It builds its tree, and rewrites it so that nothing depends on where the general
// engine's syntax differs.
type translator struct {
	rest   string
	out    strings.Builder
	tree   tree
	flags  flags
	outer  []flags // of the open groups
	groups int
}

func (t *translator) accept(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

func (t *translator) next() rune {
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return c
}

func (t *translator) until(end string) (text string, found bool) {
	text, t.rest, found = strings.Cut(t.rest, end)
	return text, found
}

// general writes what only the general engine can do.
func (t *translator) general(text string) {
	t.tree.general = true
	t.out.WriteString(text)
}

func (t *translator) oneOf(s set) {
	t.tree.add(&node{kind: setNode, set: s})
	t.out.WriteString(s.String())
}

func (t *translator) character(c rune) { t.oneOf(t.flags.cased(c, c)) }

func (t *translator) quantifier(text string) {
	t.tree.quantify(text)
	t.out.WriteString(text)
}

func (t *translator) place(p place) {
	const notMidBreak = `(?!(?<=\r)\n)` // fails between the two halves of \r\n
	ends := t.flags.lineEnds()
	t.tree.add(&node{kind: placeNode, place: p})
	t.tree.general = t.tree.general || t.flags.unixLines
	switch p {
	case lastLineEnd:
		fmt.Fprintf(&t.out, `(?:(?=(?:\r\n|%v)?\z)%s)`, ends, notMidBreak)
	case lineStart:
		fmt.Fprintf(&t.out, `(?:(?<!%v)(?!\z)%s)`, ends.complement(), notMidBreak)
	case lineEnd:
		fmt.Fprintf(&t.out, `(?:(?!%v)%s)`, ends.complement(), notMidBreak)
	default:
		t.out.WriteString([...]string{textStart: `\A`, textEnd: `\z`, wordEdge: `\b`, notWordEdge: `\B`}[p])
	}
}

// reference matches a group's text again.
func (t *translator) reference(escape string) {
	if t.flags.caseless {
		t.general("(?i:" + escape + ")")
	} else {
		t.general("(?:" + escape + ")")
	}
}

func quote(c rune) string {
	if c > 0xFFFF || (c|0x20 >= 'a' && c|0x20 <= 'z') {
		return string(c)
	}
	return fmt.Sprintf(`\u%04X`, c)
}

// skipComments passes what the x flag ignores.
func (t *translator) skipComments() {
	for t.flags.comments {
		t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r")
		if !t.accept("#") {
			return
		}
		t.until("\n")
	}
}

func (f flags) lineEnds() set {
	if f.unixLines {
		return setOf("\n\n")
	}
	return setOf("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (t *translator) translate() (err error) {
	for t.skipComments(); t.rest != "" && err == nil; t.skipComments() {
		switch c := t.next(); {
		case c == '\\':
			err = t.escape()
		case c == '[':
			var class set
			class, err = t.class(0)
			t.oneOf(class)
		case c == '(':
			err = t.openGroup()
		case c == ')' && len(t.outer) == 0:
			err = errors.New("unmatched closing ')'")
		case c == ')':
			t.flags, t.outer = t.outer[len(t.outer)-1], t.outer[:len(t.outer)-1]
			t.tree.closeGroup()
			t.out.WriteByte(')')
		case c == '{':
			bounds, closed := t.until("}")
			if !closed || bounds == "" || bounds[0] == ',' || strings.Trim(bounds, "0123456789,") != "" {
				err = errors.New(`illegal repetition; write \\{ for a brace`)
			}
			t.quantifier("{" + bounds + "}")
		case strings.ContainsRune("*+?", c) && t.out.Len() == 0:
			err = fmt.Errorf(`dangling meta character '%c'; write \\%c for the character itself`, c, c)
		case strings.ContainsRune("*+?|.^$", c):
			t.meta(c)
		default:
			t.character(c)
		}
	}
	return err
}

func (t *translator) meta(c rune) {
	switch {
	case c == '|':
		t.tree.alternate()
		t.out.WriteByte('|')
	case c == '.' && t.flags.dotAll:
		t.oneOf(set{}.complement())
	case c == '.':
		t.oneOf(t.flags.lineEnds().complement())
	case c == '^' && t.flags.multiline:
		t.place(lineStart)
	case c == '^':
		t.place(textStart)
	case c == '$' && t.flags.multiline:
		t.place(lineEnd)
	case c == '$':
		t.place(lastLineEnd)
	default:
		t.quantifier(string(c))
	}
}

func (t *translator) openGroup() error {
	t.outer = append(t.outer, t.flags)
	if len(t.outer) > maxNesting {
		return fmt.Errorf("groups nest deeper than the limit of %d", maxNesting)
	}
	for _, opening := range []string{"?=", "?!", "?>", "?<=", "?<!"} {
		if t.accept(opening) {
			t.tree.openGroup(0)
			t.general("(" + opening)
			return nil
		}
	}
	switch {
	case t.accept("?<"):
		name, _ := t.until(">")
		t.out.WriteString("(?<" + name + ">")
	case t.accept("?"):
		return t.inlineFlags()
	default:
		t.out.WriteByte('(')
	}
	t.groups++
	t.tree.openGroup(t.groups)
	return nil
}

func (t *translator) inlineFlags() error {
	for on := true; ; {
		switch c := t.next(); c {
		case '-':
			on = false
		case 'i':
			t.flags.caseless = on
		case 's':
			t.flags.dotAll = on
		case 'm':
			t.flags.multiline = on
		case 'x':
			t.flags.comments = on
		case 'd':
			t.flags.unixLines = on
		case 'U':
			t.flags.unicodeClasses, t.flags.unicodeCase = on, on
		case 'u':
			t.flags.unicodeCase = on
		case ':':
			t.tree.openGroup(0)
			t.out.WriteString("(?:")
			return nil
		case ')':
			t.outer = t.outer[:len(t.outer)-1]
			return nil
		default:
			return errors.New("unknown inline modifier")
		}
	}
}

func (t *translator) escape() error {
	switch {
	case t.accept("Q"):
		quoted, _ := t.until(`\E`)
		for _, c := range quoted {
			t.character(c)
		}
	case t.accept("Z"):
		t.place(lastLineEnd)
	case t.accept("A"):
		t.place(textStart)
	case t.accept("z"):
		t.place(textEnd)
	case t.accept("b"):
		t.place(wordEdge)
	case t.accept("B"):
		t.place(notWordEdge)
	case t.accept("G"):
		t.general(`\G`)
	case t.accept("R"):
		t.general(`(?:\r\n|[\n-\r\u0085\u2028\u2029])`)
	case t.accept("k<"):
		name, _ := t.until(">")
		t.reference(`\k<` + name + ">")
	case t.rest != "" && t.rest[0] >= '1' && t.rest[0] <= '9':
		t.backReference()
	default:
		c, predefined, err := t.escapedItem()
		if predefined != nil {
			t.oneOf(predefined)
		} else {
			t.character(c)
		}
		return err
	}
	return nil
}

// backReference takes as many digits as name a group. One to a group that does not exist never matches.
func (t *translator) backReference() {
	n := int(t.next() - '0')
	for t.rest != "" && t.rest[0] >= '0' && t.rest[0] <= '9' && n*10+int(t.rest[0]-'0') <= t.groups {
		n = n*10 + int(t.next()-'0')
	}
	if n > t.groups {
		t.general("(?!)")
	} else {
		t.reference(`\` + strconv.Itoa(n))
	}
}

// escapedItem reads what may follow a backslash both inside and outside a class: a character or else a set.
func (t *translator) escapedItem() (c rune, predefined set, err error) {
	if t.rest == "" {
		return 0, nil, errors.New(`it ends in a backslash; in a string, write \\\\ to match one`)
	}
	c = t.next()
	switch {
	case strings.ContainsRune("tnrfae", c):
		return rune("\t\n\r\f\a\x1b"[strings.IndexRune("tnrfae", c)]), nil, nil
	case strings.ContainsRune("dDsSwWhHvVpP", c):
		predefined, err = t.predefined(c)
		return 0, predefined, err
	case c == 'c':
		return t.next() ^ 64, nil, nil
	case c == '0', c == 'x', c == 'u':
		c, err = t.numbered(c)
	case c < utf8.RuneSelf && (c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '1' && c <= '9'):
		err = fmt.Errorf(`unsupported escape sequence \%c`, c)
	}
	return c, nil, err
}

// numbered reads the digits of \0oo, \xhh, \x{h…} or \uhhhh.
func (t *translator) numbered(kind rune) (rune, error) {
	var digits string
	base, length := 16, 2
	switch {
	case kind == '0':
		base, length = 8, min(3, len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")))
		if length == 3 && t.rest[0] > '3' {
			length = 2
		}
	case kind == 'u':
		length = 4
	case t.accept("{"):
		digits, _ = t.until("}")
		length = 0
	}
	if length > 0 && length <= len(t.rest) {
		digits, t.rest = t.rest[:length], t.rest[length:]
	}
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil || n > utf8.MaxRune {
		return 0, fmt.Errorf(`illegal \%c escape sequence`, kind)
	}
	if len(t.rest) >= 6 && strings.HasPrefix(t.rest, `\u`) {
		low, _ := strconv.ParseUint(t.rest[2:6], 16, 16)
		if pair := utf16.DecodeRune(rune(n), rune(low)); pair != utf8.RuneError {
			t.rest = t.rest[6:]
			return pair, nil
		}
	}
	return rune(n), nil
}
