package storage

// Block is a stretch of a file, and the machines that hold a copy of it.
type Block struct {
	Start, End int64
	Hosts      []string // the nearest to the caller first
}

// Placed is a [FileSystem] whose files lie in blocks on the machines of a cluster.
type Placed interface {
	Blocks(path string) ([]Block, error)
}

// Blocks lists a file's blocks in order, for one call to a server. It gives none if the file system is not [Placed].
func Blocks(fsys FileSystem, path string) ([]Block, error) {
	if placed, ok := fsys.(Placed); ok {
		return placed.Blocks(path)
	}
	return nil, nil
}

// Blocks implements [Placed].
func (r Router) Blocks(path string) ([]Block, error) { return routed(r, path, Blocks) }

func (f interruptible) Blocks(path string) ([]Block, error) { return Blocks(f.FileSystem, path) }
