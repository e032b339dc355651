package graph

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/plan/lineage"
)

// SharedFiles says that a script reads, under one name, files that are written under another.
type SharedFiles struct {
	Writer, Reader *Script
	Write          Write
	Read           Read
}

// site is the reads and the writes of one dataset in one folder. Each has only its own half filled in.
type site struct {
	dataset       lineage.Dataset
	folder        string
	reads, writes []SharedFiles
}

// sharedFiles finds the reads at, above or below the location of a write.
func sharedFiles(scripts []*Script) (shared []SharedFiles) {
	var sites []*site
	inFolder := map[string][]*site{}
	siteOf := func(dataset lineage.Dataset, location string) *site {
		folder := folderOf(location)
		if folder == "" {
			return &site{}
		}
		if at := slices.IndexFunc(inFolder[folder], func(s *site) bool { return s.dataset == dataset }); at >= 0 {
			return inFolder[folder][at]
		}
		added := &site{dataset: dataset, folder: folder}
		sites, inFolder[folder] = append(sites, added), append(inFolder[folder], added)
		return added
	}
	for _, s := range scripts {
		for _, r := range s.Reads {
			at := siteOf(r.Dataset, r.Location)
			at.reads = append(at.reads, SharedFiles{Reader: s, Read: r})
		}
		for _, w := range s.Writes {
			at := siteOf(w.Dataset, w.Location)
			at.writes = append(at.writes, SharedFiles{Writer: s, Write: w})
		}
	}
	for _, inner := range sites {
		for _, dir := range upFrom(inner.folder) {
			for _, outer := range inFolder[dir] {
				if shared = append(shared, outer.feeds(inner)...); dir != inner.folder {
					shared = append(shared, inner.feeds(outer)...)
				}
			}
		}
	}
	return shared
}

func (s *site) feeds(other *site) (shared []SharedFiles) {
	for _, r := range other.reads {
		if s.dataset == other.dataset || r.Read.takesUp(s.dataset) {
			continue
		}
		for _, w := range s.writes {
			shared = append(shared, SharedFiles{w.Writer, r.Reader, w.Write, r.Read})
		}
	}
	return shared
}

// folderOf is a location in one spelling, up to the folder of any wildcard.
func folderOf(location string) string {
	if at := strings.IndexAny(location, "*?["); at >= 0 {
		location = storage.Dir(location[:at+1])
	}
	switch storage.Scheme(location) {
	case "":
		return location
	case "hdfs", "viewfs", "webhdfs": // scripts spell one cluster's files with its name and without
		_, path := storage.Split(location)
		return path
	}
	return storage.Canonical(location)
}

// upFrom lists a path and the folders above it.
func upFrom(path string) (paths []string) {
	for last := ""; path != last; last, path = path, storage.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}
