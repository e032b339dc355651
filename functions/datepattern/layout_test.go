package datepattern

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

func TestLayoutsAgreeWithBothKindsOfPattern(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 1)), 0
	marks := strings.Split("||-|/| |:|.|'T'|年|''|1|yy|d", "|")
	for range 3000 {
		fields := strings.Fields("yyyy MM dd HH mm ss")[:[...]int{1, 2, 3, 3, 4, 6, 6}[random.IntN(7)]]
		random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		var text string
		for _, f := range fields {
			text += f + marks[random.IntN(len(marks))]
		}
		layout := NewLayout(text, false)
		if layout == nil {
			continue
		}
		pattern, err := Compile(text)
		formatter, otherErr := NewFormatter(text)
		if err != nil || otherErr != nil {
			t.Fatal(text, err, otherErr)
		}
		pattern.Calendar.Hybrid = true
		moment := datetime.Time{Hi: random.Int64N(3e11) - 2e10}
		written, ok := layout.Append(nil, moment)
		strict, _ := formatter.Append(nil, moment, time.UTC)
		if lenient := pattern.Append(nil, moment); !ok {
			written = lenient
		} else if string(written) != string(lenient) || string(written) != string(strict) {
			t.Fatalf("%s writes %s; want %s and %s", text, written, lenient, strict)
		}
		for range 3 {
			if got, ok := layout.Parse(written); ok {
				taken++
				lenient, _ := pattern.Parse(written)
				if strict, ok := formatter.Parse(written, time.UTC); !ok || got != lenient || got != strict {
					t.Fatalf("%s reads %s as %v; want %v and %v", text, written, got, lenient, strict)
				}
			}
			written[random.IntN(len(written))] = "0123456789 -"[random.IntN(12)]
		}
	}
	if taken < 500 {
		t.Errorf("only %d texts were read", taken)
	}
}
