package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/runtime/command"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/udf/resource"
)

// resourceCommand runs ADD, LIST or DELETE of files, jars or archives.
func (s *Session) resourceCommand(verb, args string, client Client) error {
	words := strings.Fields(args)
	kind := ""
	if len(words) > 0 {
		kind, words = strings.TrimSuffix(strings.ToLower(words[0]), "s"), words[1:]
	}
	if kind != "file" && kind != "jar" && kind != "archive" || verb == "add" && len(words) == 0 {
		return fmt.Errorf("Usage: %s FILE|JAR|ARCHIVE <path>...", verb)
	}
	paths := make([]string, len(words))
	for i, word := range words {
		var err error
		if paths[i], err = s.resourcePath(strings.Trim(word, `'"`)); err != nil {
			return err
		}
	}
	named := func(path string) bool { return len(paths) == 0 || slices.Contains(paths, path) }
	switch verb {
	case "add":
		return s.addResources(kind, paths, client)
	case "delete":
		s.resources[kind] = slices.DeleteFunc(s.resources[kind], named)
		return nil
	}
	listed := slices.DeleteFunc(slices.Clone(s.resources[kind]), func(path string) bool { return !named(path) })
	return command.SendLines(client, Listing, "resource", listed...)
}

// resourcePath takes a path with no scheme as a local one.
func (s *Session) resourcePath(typed string) (string, error) {
	paths := s.warehouse.Resolver(s.settings)
	if storage.Scheme(typed) == "" {
		return paths.Local(typed)
	}
	return paths.Resolve(typed)
}

// checkResource refuses a resource that is missing, unless the session is away from the cluster that has it.
func (s *Session) checkResource(r catalog.Resource, client Client) error {
	switch isJar := r.Kind == catalog.JarResource; {
	case resource.BuiltIn(s.warehouse.Files(), r):
		if !s.engine.rehearsal {
			s.hint(client, storage.Base(r.Path)+" is part of Hive and is not read: hivesh has Hive's serdes and functions built in.")
		}
	case s.engine.rehearsal && !isJar: // the script may make it
	case s.engine.isAway() && (isJar || storage.Scheme(r.Path) != ""):
		if len(s.code.stubs) == 0 && s.isAbsent(r) { // with stubs, only a class that has none is worth a warning
			client.Notify(Notice{Kind: Warning, Name: "missing-jar", Text: fmt.Sprintf("The %s %s is not on this machine, and is passed over.", r.Kind, r.Path)})
		}
	default:
		if exists, err := storage.Exists(s.warehouse.Files(), r.Path); err != nil {
			return err
		} else if !exists {
			return fmt.Errorf("%s does not exist", r.Path)
		}
	}
	return nil
}

func (s *Session) addResources(kind string, paths []string, client Client) error {
	for _, path := range paths {
		if err := s.checkResource(catalog.Resource{Kind: catalog.ResourceKind(kind), Path: path}, client); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if !slices.Contains(s.resources[kind], path) {
			s.resources[kind] = append(s.resources[kind], path)
		}
	}
	client.Notify(Notice{Text: "Added resources: [" + strings.Join(paths, ", ") + "]"})
	return nil
}
