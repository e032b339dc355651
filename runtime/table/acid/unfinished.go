package acid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/orc"
)

// Hive 4 compacts straight into a folder such as base_0000007_v0000123, which counts once its transaction 123 has
// committed. A copy of a table does not say whether it did. But the folders that a compaction reads are deleted only
// after that, so while they are there its output can be held against them.

// finished leaves out the folders of compactions that had not finished, which become obsolete.
func (s *snapshot) finished(files storage.FileSystem, folders []folder, originals []string) ([]folder, error) {
	// Each compaction comes after those whose output it may have read.
	order := func(a, b folder) int {
		return cmp.Or(cmp.Compare(a.compaction, b.compaction), cmp.Compare(a.last, b.last), cmp.Compare(b.first, a.first))
	}
	slices.SortFunc(folders, order)
	var kept []folder
	for len(folders) > 0 {
		n := 1
		for n < len(folders) && order(folders[0], folders[n]) == 0 {
			n++
		}
		output, whole := folders[:n], true
		if folders = folders[n:]; output[0].compaction > 0 {
			var err error
			if whole, err = s.isWhole(files, output, kept, originals); err != nil {
				return nil, err
			}
		}
		for _, f := range output {
			if whole {
				kept = append(kept, f)
			} else {
				s.obsolete = append(s.obsolete, f.path)
			}
		}
	}
	return kept, nil
}

// isWhole reports whether a compaction's output lacks nothing of what is left of its input, which is among the others.
func (s *snapshot) isWhole(store storage.FileSystem, output, others []folder, originals []string) (_ bool, err error) {
	files := &format.Watch{FileSystem: store}
	defer files.Overrule(&err)
	made := output[0]
	others = slices.DeleteFunc(slices.Clone(others), func(f folder) bool { return f.first < made.first || f.last > made.last })
	if made.kind != base {
		originals = nil
	}
	input := &snapshot{location: s.location, full: s.full}
	unreadable := input.fill(files, others, originals)
	if unreadable == nil && len(input.rows)+len(input.deletes) == 0 {
		return true, nil
	}
	var written []folder
	for _, f := range output {
		var err error
		if f.files, err = storage.DataFiles(files, f.path); err != nil {
			return false, err
		}
		written = append(written, f)
	}
	if !s.full {
		whole, err := isWholePlain(files, written[0], input)
		return whole, cmp.Or(unreadable, err)
	}
	// What an aborted write left among the input need not be readable.
	wanted, err := countEvents(files, slices.Concat(input.rows, input.deletes), made.kind == base)
	if err = cmp.Or(unreadable, err); err != nil && storage.TotalSize(filesOf(written)) == 0 {
		return false, err
	}
	got, torn := countEvents(files, written, false)
	var missing int64
	lacks, exceeds := torn != nil, false
	for at, n := range got {
		missing, exceeds = missing-n, exceeds || n > max(wanted[at], 0)
	}
	for at, n := range wanted {
		missing, lacks = missing+max(n, 0), lacks || n > 0 && got[at] == 0
	}
	// Output has fewer rows than its input if Hive had aborted some. But it is written in order, so it must reach the last write.
	if torn == nil && missing <= 0 || !lacks && lastInsert(files, written) >= lastInsert(files, input.rows) {
		return true, nil
	}
	if exceeds {
		return false, fmt.Errorf("neither %s nor the folders that it replaces hold all of the rows: copy the table again", storage.Base(made.path))
	}
	return false, nil
}

func lastInsert(files storage.FileSystem, folders []folder) (last int64) {
	for _, file := range filesOf(folders) {
		last = max(last, orc.LastInsert(files, file))
	}
	return last
}

// bucketFile stands for the files of a bucket's rows, or for those of its deletes.
type bucketFile struct {
	bucket  int
	deletes bool
}

// countEvents counts those in the files that can be read, and says why another cannot. With net, deletes are subtracted.
func countEvents(files storage.FileSystem, folders []folder, net bool) (counts map[bucketFile]int64, first error) {
	counts = map[bucketFile]int64{}
	for _, f := range folders {
		for _, file := range f.files {
			if strings.HasSuffix(file.Path, sideSuffix) {
				continue
			}
			_, n, err := orc.Inspect(files, file)
			bucket, _ := bucketOf(file.Path)
			at := bucketFile{bucket, f.kind == deleteDelta}
			if at.deletes && net {
				at.deletes, n = false, -n
			}
			counts[at] += n
			first = cmp.Or(first, err)
		}
	}
	return counts, first
}

// isWholePlain judges the output for an insert-only table. Hive writes that to a staging folder inside it, moves the
// files out and then removes the folder.
func isWholePlain(files storage.FileSystem, made folder, input *snapshot) (bool, error) {
	if storage.TotalSize(filesOf(input.rows)) == 0 {
		return true, nil
	}
	names, err := files.Names(made.path)
	return storage.TotalSize(made.files) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, ".hive-staging") || strings.HasPrefix(name, "_tmp")
	}), err
}
