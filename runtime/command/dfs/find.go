package dfs

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// search is -find, whose terms are tried in turn on each file up to the first that does not hold.
func (c *call) search() error {
	start := slices.IndexFunc(c.operands, func(word string) bool { return strings.HasPrefix(word, "-") })
	var words []string
	if start >= 0 {
		c.operands, words = c.operands[:start], c.operands[start:]
	}
	if !slices.Contains(words, "-print") && !slices.Contains(words, "-print0") {
		words = append(slices.Clip(words), "-a", "-print")
	}
	terms, err := c.searchTerms(words)
	if err != nil {
		return err
	}
	return c.each(func(top entry) error {
		return c.walk(top, func(e entry) error {
			for _, holds := range terms {
				if !holds(e) {
					break
				}
			}
			return nil
		})
	})
}

func (c *call) searchTerms(words []string) (terms []func(entry) bool, _ error) {
	for ; len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case word == "-a" || word == "-and":
		case word == "-print" || word == "-print0":
			end := map[string]string{"-print": "\n", "-print0": "\x00"}[word]
			terms = append(terms, func(e entry) bool {
				fmt.Fprint(c.Out, e.name, end)
				return true
			})
		case (word == "-name" || word == "-iname") && len(words) > 1 && words[1] != "-a":
			words = words[1:]
			terms = append(terms, nameTest(words[0], word == "-iname"))
		default:
			return nil, fmt.Errorf("Unexpected argument: %s. The terms are -name PATTERN, -iname PATTERN, -print and -print0", word)
		}
	}
	return terms, nil
}

func nameTest(pattern string, anyCase bool) func(entry) bool {
	fold := func(text string) string { return text }
	if anyCase {
		fold = strings.ToLower
	}
	return func(e entry) bool { return storage.MatchesName(fold(pattern), fold(path.Base(e.Path))) }
}

// stat takes its first operand for a format if that has a % in it.
func (c *call) stat() error {
	format := "%y"
	if strings.Contains(c.operands[0], "%") {
		format, c.operands = c.operands[0], c.operands[1:]
	}
	if len(c.operands) == 0 {
		return UsageError{fmt.Errorf("Not enough arguments: the format %s needs a path", format)}
	}
	directive := regexp.MustCompile(`(?s)%.?`)
	return c.each(func(e entry) error {
		fields, err := c.statFields(e)
		if err == nil {
			fmt.Fprintln(c.Out, directive.ReplaceAllStringFunc(format, func(name string) string {
				if value, ok := fields[name]; ok {
					return value
				}
				return name[1:]
			}))
		}
		return err
	})
}

func (c *call) statFields(e entry) (map[string]string, error) {
	access, err := storage.AccessOf(c.Files, e.Path)
	kind, size, replicas, block := "regular file", e.Size, access.Replicas, settings.BlockSize.Get(nil)
	if e.IsDir {
		kind, size, replicas, block = "directory", 0, 0, 0
	}
	name := strings.TrimPrefix(path.Base(e.Path), "/")
	modified, millis := e.Modified.UTC().Format(time.DateTime), strconv.FormatInt(e.Modified.UnixMilli(), 10)
	return map[string]string{
		"%a": strconv.FormatUint(uint64(bitsOf(access.Mode)), 8), "%A": bitsOf(access.Mode).String(), "%u": access.Owner, "%g": access.Group,
		"%b": strconv.FormatInt(size, 10), "%o": fmt.Sprint(block), "%r": strconv.Itoa(replicas), "%F": kind, "%n": name,
		"%y": modified, "%Y": millis, "%x": modified, "%X": millis,
	}, err
}
