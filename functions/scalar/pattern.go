package scalar

import (
	"time"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/datepattern"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
)

var (
	defaultPattern         = []byte("yyyy-MM-dd HH:mm:ss")
	defaultJavaTimePattern = []byte("uuuu-MM-dd HH:mm:ss")
)

// bytesOr is row i of an optional argument.
func bytesOr(args []column, position, i int, otherwise []byte) []byte {
	if position < len(args) {
		return args[position].Bytes(i)
	}
	return otherwise
}

// timePatterns writes and reads times by a call's second argument, as its release does.
type timePatterns struct {
	zone     *time.Location      // nil for UTC
	clocks   *datetime.Clocks    // of that zone
	layout   *datepattern.Layout // of a constant pattern, which is tried first; may be nil
	calendar datetime.Calendar
	simple   *memo[datepattern.Pattern] // nil where javaTime serves
	javaTime *memo[datepattern.Formatter]
}

// newTimePatterns asks two dialects, so that a call can keep quiet about what makes no difference to it.
func newTimePatterns(c *fn.Call, ofPattern, ofZone dialect.Dialect) *timePatterns {
	p := &timePatterns{calendar: datetime.Calendar{Hybrid: true}}
	if ofZone.Has(dialect.UnixTimeIsLocal) {
		p.zone = c.Env().Zone()
		p.clocks = datetime.NewClocks(p.zone)
	}
	if ofPattern.Has(dialect.JavaTimePatterns) && settings.DateTimeFormatter.Get(c.Env().Settings) != "simple" {
		p.javaTime = remember(datepattern.NewFormatter)
	} else {
		p.simple = remember(datepattern.Compile)
	}
	if len(c.Args) < 2 {
		p.layout = datepattern.NewLayout(string(defaultPattern), false)
	} else if pattern, ok := c.Constant(1, types.String); ok {
		p.layout = datepattern.NewLayout(pattern.Text, p.simple == nil)
	}
	return p
}

// writing is the dialect to ask about a pattern that is only written by.
func writing(c *fn.Call) dialect.Dialect {
	if pattern, ok := c.Constant(1, types.String); len(c.Args) < 2 || (ok && datepattern.WritesAlike(pattern.Text)) {
		return c.Dialect.Quiet()
	}
	return c.Dialect
}

func (p *timePatterns) instant(local datetime.Time) datetime.Time { return p.clocks.FromLocal(local) }

func (p *timePatterns) write(dst []byte, instant datetime.Time, args []column, i int) ([]byte, error) {
	if p.layout != nil {
		if text, ok := p.layout.Append(dst, p.clocks.ToLocal(instant)); ok {
			return text, nil
		}
	}
	if p.simple == nil {
		formatter, err := p.javaTime.get(bytesOr(args, 1, i, defaultJavaTimePattern))
		if err != nil {
			return nil, err
		}
		return formatter.Append(dst, instant, p.zone)
	}
	pattern, err := p.simple.get(bytesOr(args, 1, i, defaultPattern))
	pattern.Calendar, pattern.Zone = p.calendar, p.zone
	return pattern.Append(dst, instant), err
}

func (p *timePatterns) read(args []column, i int) (instant datetime.Time, ok bool, _ error) {
	text := args[0].Bytes(i)
	if p.layout != nil {
		if local, ok := p.layout.Parse(text); ok {
			return p.instant(local), true, nil
		}
	}
	switch {
	case p.simple != nil:
		pattern, err := p.simple.get(bytesOr(args, 1, i, defaultPattern))
		pattern.Calendar = p.calendar
		if instant, ok = pattern.Parse(text); p.zone != nil && !pattern.HasZone() {
			instant = p.instant(instant)
		}
		return instant, ok, err
	case len(args) == 1:
		instant, ok = datetime.Reader{Strict: true}.Timestamp(text)
		return p.instant(instant), ok, nil
	default:
		if formatter, err := p.javaTime.get(args[1].Bytes(i)); err == nil { // a bad pattern gives NULL
			instant, ok = formatter.Parse(text, p.zone)
		}
		return instant, ok, nil
	}
}

// wholeSeconds rounds down, or else rounds the milliseconds toward zero.
func wholeSeconds(t datetime.Time, down bool) int64 {
	if !down && t.Hi < 0 && t.Lo >= uint64(time.Millisecond) {
		return t.Hi + 1
	}
	return t.Hi
}

func bindToUnixTime(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 1, 2, aDate, aString); err != nil {
		return fn.Impl{}, err
	}
	params, down := []types.Type{types.String, types.String}[:len(c.Args)], c.Dialect.Quiet().Has(dialect.UnixTimeRoundsDown)
	if !c.Type(0).IsText() {
		params[0] = types.Type{Kind: max(c.Type(0).Kind, types.TimestampKind)}
		clocks := &timePatterns{}
		if params[0].Kind == types.TimestampKind {
			clocks = newTimePatterns(c, c.Dialect.Quiet(), c.Dialect)
		}
		return fn.Rows(params, types.BigInt, func(out column, args []column, i int) error {
			out.Ints[i] = wholeSeconds(clocks.instant(args[0].Wides[i]), down)
			return nil
		}), nil
	}
	patterns := newTimePatterns(c, c.Dialect, c.Dialect)
	return fn.Rows(params, types.BigInt, func(out column, args []column, i int) error {
		t, ok, err := patterns.read(args, i)
		if out.Ints[i] = wholeSeconds(t, down); !ok && err == nil {
			if len(args) == 1 {
				c.Lost(datetime.LossOf(args[0].Bytes(i)))
			}
			return fn.ErrNull
		}
		return err
	}), nil
}

func bindFromUnixTime(c *fn.Call) (fn.Impl, error) {
	patterns := newTimePatterns(c, writing(c), c.Dialect)
	write := func(dst []byte, args []column, i int) ([]byte, error) {
		const billionYears = 31_556_889_832_780_799 // where java.time ends
		if seconds := args[0].Ints[i]; seconds > billionYears || seconds < -billionYears {
			if err := c.Tolerate(dialect.FarUnixTime); err != nil {
				return nil, err
			}
		}
		return patterns.write(dst, datetime.FromMillis(args[0].Ints[i]*1000), args, i)
	}
	params := []types.Type{types.BigInt, types.String}
	return c.Pick(appending(params[:1], types.String, write), appending(params, types.String, write))
}

func bindDateFormat(c *fn.Call) (fn.Impl, error) {
	patterns := newTimePatterns(c, writing(c), writing(c))
	return checked(c, appending([]types.Type{types.Timestamp, types.String}, types.String, func(dst []byte, args []column, i int) ([]byte, error) {
		dst, err := patterns.write(dst, patterns.instant(args[0].Wides[i]), args, i)
		if err != nil {
			return nil, fn.ErrNull
		}
		return dst, nil
	}), aDate, aString)
}
