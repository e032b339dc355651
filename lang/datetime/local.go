package datetime

import (
	"os"
	"strings"
	"sync"
)

// LocalSource says where the machine's zone comes from: a name such as Asia/Tokyo, or else a file of rules that has none.
func LocalSource() (name, file string) {
	name, set := os.LookupEnv("TZ")
	switch name = strings.TrimPrefix(name, ":"); {
	case set && name == "":
		return "UTC", ""
	case !set:
		file = "/etc/localtime"
	case name[0] == '/':
		file = name
	default:
		return name, ""
	}
	link, _ := os.Readlink(file) // it may be a copy
	if _, name, ok := strings.Cut(link, "zoneinfo/"); ok {
		return name, ""
	}
	return "", file
}

// LocalName is the name that [LocalSource] gave first.
var LocalName = sync.OnceValue(func() string {
	name, _ := LocalSource()
	return name
})
