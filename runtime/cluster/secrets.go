package cluster

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"maps"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
)

// KeyBytes is the length of an engine's key.
const KeyBytes = 32

// seal returns a program as an encrypted frame. An engine stores a vertex, and sends it about, with no protection.
func (r *run) seal(p *program) ([]byte, error) {
	body, err := encode(p)
	if err != nil {
		return nil, err
	}
	box, err := newBox(r.engine.Key())
	if err != nil {
		return nil, err
	}
	return AppendFrame(nil, box.Seal(nil, nil, body, nil)), nil
}

func unseal(key, sealed []byte) (*program, error) {
	box, err := newBox(key)
	if err == nil {
		sealed, err = box.Open(nil, nil, sealed, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("the task's key does not open its program: %w", err)
	}
	return decode[program](sealed)
}

func newBox(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// grants lets a vertex's tasks use the file systems that they read and write, and no others.
func (r *run) grants(v *tasks.Vertex, p *program) (grants []remote.Grant, err error) {
	needed := roots{defaultFS: settings.DefaultFS.Get(r.Env.Settings), set: map[string]bool{}}
	for _, source := range v.Sources {
		for _, scan := range scansOf(source) {
			needed.addScan(scan)
		}
	}
	for _, sink := range v.Plan.Writes() {
		needed.add(p.Staging[sink.Target])
		needed.addSchema(sink.Into.Table.Properties, sink.Into.Table.Format.Properties)
	}
	for _, path := range p.Query.Files {
		needed.add(path)
	}
	needed.addCode(p.Code.Resources, p.Code.Functions)
	for _, root := range slices.Sorted(maps.Keys(needed.set)) {
		grant, err := r.Remote.Grant(r.ctx, r.Env.Settings, root)
		if err != nil {
			return nil, err
		}
		grants = append(grants, grant)
	}
	return grants, nil
}

// roots collects the remote file systems of some paths.
type roots struct {
	defaultFS string
	set       map[string]bool
}

func (r roots) add(path string) {
	if scheme := storage.Scheme(path); scheme != "" {
		authority, _ := storage.Split(path)
		r.set[scheme+"://"+authority] = true
	}
}

func (r roots) addScan(scan *stage.Scan) {
	for _, split := range slices.Concat(scan.Mappers...) {
		r.add(split.Path)
	}
	for _, part := range scan.Parts {
		r.add(part.Location)
		r.addSchema(part.Properties, part.Format.Properties, scan.Table.Properties, scan.Table.Format.Properties)
		for _, file := range part.Deletes {
			r.add(file.Path)
		}
	}
}

// addSchema adds where an Avro table's schema is, since each task reads that too.
func (r roots) addSchema(all ...map[string]string) {
	for _, properties := range all {
		if url := properties["avro.schema.url"]; url != "" && url != "none" {
			path, _ := storage.Resolver{DefaultFS: r.defaultFS, WorkDir: "."}.Resolve(url) // the planner has read it
			r.add(path)
		}
	}
}

func (r roots) addCode(resources []catalog.Resource, functions map[string]stage.Definition) {
	for _, resource := range resources {
		r.add(resource.Path)
	}
	for _, definition := range functions {
		r.addCode(definition.Resources, definition.Uses)
	}
}
