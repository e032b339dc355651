package text

import (
	"cmp"
	"strings"
	"time"

	"github.com/hivesh/hivesh/functions/datepattern"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
)

// readTimeFormats compiles timestamp.formats. A TIMESTAMP WITH LOCAL TIME ZONE takes its patterns as DateTimeFormatter's.
func (s *Syntax) readTimeFormats(layout format.Layout) error {
	zone, _ := datetime.Zone(settings.LocalTimeZone.Get(layout.Settings))
	s.zone = cmp.Or(zone, time.Local)
	formats := property(layout, "", "timestamp.formats")
	if formats == "" {
		return nil
	}
	for pattern := range strings.SplitSeq(strings.ReplaceAll(formats, `\,`, "\x00"), ",") {
		pattern = strings.ReplaceAll(pattern, "\x00", ",")
		formatter, instantErr := datepattern.NewFormatter(pattern)
		if instantErr == nil {
			s.instantFormats = append(s.instantFormats, formatter)
		}
		if parse, err := timestampFormat(pattern); err == nil {
			s.timestampFormats = append(s.timestampFormats, parse)
		} else if instantErr != nil {
			return err
		}
	}
	return nil
}

func timestampFormat(pattern string) (func([]byte) (datetime.Time, bool), error) {
	if strings.EqualFold(pattern, "millis") {
		return func(text []byte) (datetime.Time, bool) {
			millis, ok := vector.ParseInt(text, types.BigIntKind)
			return datetime.FromMillis(millis), ok
		}, nil
	}
	compiled, err := datepattern.Compile(pattern)
	return compiled.ParseExact, err
}

// ParseFormatted tries the table's timestamp.formats.
func (s *Syntax) ParseFormatted(into *datetime.Time, text []byte) bool {
	for _, parse := range s.timestampFormats {
		if t, ok := parse(text); ok && datetime.Valid(t) {
			*into = t
			return true
		}
	}
	return false
}

// parseInstant reads a TIMESTAMP WITH LOCAL TIME ZONE. As in Hive, text with a T needs a pattern.
func (s *Syntax) parseInstant(text []byte) (datetime.Time, bool) {
	for _, formatter := range s.instantFormats {
		if t, ok := formatter.Parse(text, s.zone); ok {
			return t, true
		}
	}
	t, ok := datetime.ParseInstant(text, s.zone)
	return t, ok && datetime.LossOf(text) == datetime.LostNothing
}
