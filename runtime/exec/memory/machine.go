package memory

import (
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultLimit is half of the machine's memory, or of the container's if that is less.
var DefaultLimit = sync.OnceValue(func() int64 {
	total, _ := memlimit.FromSystem() // every system that hivesh is built for tells it
	if container, err := memlimit.FromCgroup(); err == nil && container > 0 {
		total = min(total, container)
	}
	return int64(total / 2)
})
