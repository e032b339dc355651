package metaserver

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// constant reads a value, and spells it as a partition's name would. Hive 2's timestamp is left out: it is a moment, and
// which time that is depends on the client's zone.
func (r *kryo) constant() string {
	switch r.class() {
	case "string":
		return r.shared(r.text)
	case valuePackage + "HiveVarchar", valuePackage + "HiveChar":
		return r.shared(func() string { return r.shared(r.text) })
	case "boolean":
		return strconv.FormatBool(r.bytes(1)[0] != 0)
	case "byte":
		return strconv.Itoa(int(int8(r.bytes(1)[0])))
	case "short":
		return strconv.Itoa(int(r.short()))
	case "int", "long":
		return strconv.FormatInt(r.signed(), 10)
	case "float":
		return strconv.FormatFloat(float64(math.Float32frombits(r.order().Uint32(r.bytes(4)))), 'g', -1, 32)
	case "double":
		return strconv.FormatFloat(math.Float64frombits(r.order().Uint64(r.bytes(8))), 'g', -1, 64)
	case valuePackage + "HiveDecimal":
		return r.shared(r.decimal)
	case valuePackage + "Timestamp":
		return r.shared(func() string { return r.shared(r.localDateTime) })
	case valuePackage + "Date":
		return r.shared(func() string { return r.shared(r.localDate) })
	case "java.sql.Date":
		r.require(!r.newer)
		return r.shared(r.midnight)
	}
	r.require(false)
	return ""
}

// decimal is three words of 16 digits, lowest first.
func (r *kryo) decimal() string {
	low, middle, high := r.signed(), r.signed(), r.signed()
	r.signed() // the digits before the point
	scale := r.signed()
	r.signed() // the scale at which it is stored
	digits := strings.TrimLeft(fmt.Sprintf("%d%016d%016d", high, middle, low), "0")
	switch sign := r.signed(); {
	case sign == 0:
		return "0"
	case sign < 0:
		digits = "-" + digits
	}
	return fmt.Sprintf("%se%d", digits, -scale)
}

func (r *kryo) localDateTime() string {
	if r.newer {
		return r.localDate() + " " + r.localTime()
	}
	return r.shared(r.localDate) + " " + r.shared(r.localTime)
}

func (r *kryo) localTime() string {
	const layout = "%02d:%02d:%02d.%09d"
	if !r.newer {
		hour, minute, nanosecond := r.bytes(1)[0], r.bytes(1)[0], r.signed()
		return fmt.Sprintf(layout, hour, minute, r.bytes(1)[0], nanosecond)
	}
	var clock [3]byte
	for i := range clock {
		if clock[i] = r.bytes(1)[0]; clock[i] >= 0x80 { // it is inverted, and the rest are 0
			clock[i] = ^clock[i]
			return fmt.Sprintf(layout, clock[0], clock[1], clock[2], 0)
		}
	}
	return fmt.Sprintf(layout, clock[0], clock[1], clock[2], r.unsigned())
}

func (r *kryo) localDate() string {
	if r.newer {
		return fmt.Sprintf("%04d-%02d-%02d", r.unsigned(), r.bytes(1)[0], r.bytes(1)[0])
	}
	day, month := r.short(), r.short()
	return fmt.Sprintf("%04d-%02d-%02d", r.signed(), month, day)
}

// midnight reads Hive 2's date, which is the start of a day in the client's zone. Near the date line, it could be either of two.
func (r *kryo) midnight() string {
	moment := time.UnixMilli(int64(binary.BigEndian.Uint64(r.bytes(8)))).UTC()
	sinceMidnight := moment.Sub(moment.Truncate(24 * time.Hour))
	r.require(moment.Year() > 1900 && (sinceMidnight < 10*time.Hour || sinceMidnight > 12*time.Hour))
	return moment.Round(24 * time.Hour).Format(time.DateOnly)
}
