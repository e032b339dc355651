package udf

import (
	"archive/zip"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/udf/java"
)

// Check refuses a new function whose code is wrong or whose class is nowhere. A class that is in one of the added
// jars is not loaded, so that a script can declare many functions and need no JVM until it calls one.
func (s *Scope) Check(name string, d stage.Definition) error {
	if isJava(d) && d.Class != rowSequenceClass && builtInOf(d.Class) == nil && s.config.NoJava == nil {
		jars, err := s.jars(d.Resources)
		switch {
		case err != nil || holdClass(jars, d.Class):
			return err
		case !s.mayLoad(d.Class, jars):
			return s.refuse(d, java.ErrNoClass(d.Class))
		case !java.HasHive(s.config.Settings):
			return nil
		}
	}
	if broken, ok := s.Define(name, d).(*functions.Broken); ok {
		return s.refuse(d, broken.Err)
	}
	return nil
}

// refuse lets a class pass that is away from its cluster, since a script may declare many that it never calls.
func (s *Scope) refuse(d stage.Definition, err error) error {
	if s.config.Away == nil || !isJava(d) || s.config.NoJava != nil {
		return err
	}
	s.passOver(d, err)
	return nil
}

// mayLoad gives one of Hive's own classes the benefit of the doubt, even if Hive's jars cannot be searched.
func (s *Scope) mayLoad(class string, jars []string) bool {
	return holdClass(jars, class) || strings.HasPrefix(class, hivePackage) || java.HasHive(s.config.Settings)
}

func holdClass(jars []string, class string) bool {
	return slices.ContainsFunc(jars, func(jar string) bool { return holdsClass(jar, class) })
}

// holdsClass is false for a file that is no jar, which the JVM too passes over.
func holdsClass(jar, class string) bool {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return false
	}
	_, err = fs.Stat(archive, strings.ReplaceAll(class, ".", "/")+".class")
	return errors.Join(err, archive.Close()) == nil
}

// Describe returns the lines of DESCRIBE FUNCTION, and those that EXTENDED adds.
func (s *Scope) Describe(name string, d stage.Definition) (summary, extended []string) {
	if !isJava(d) {
		return []string{Signature(name, d)}, strings.Split(strings.Trim(d.Code, "\n"), "\n")
	}
	doc := "There is no documentation for function '" + strings.TrimPrefix(name, shadowPrefix) + "'"
	switch f := s.Define(name, d).(type) {
	case *functions.Broken:
		if cause, ok := errors.AsType[*diag.Error](f.Err); ok {
			doc += ": " + cause.Message
		}
	default:
		if f.About().Doc != "" {
			doc = f.About().Doc
		}
	}
	if more := s.find(name).Extended; more != "" {
		extended = strings.Split(more, "\n")
	}
	return strings.Split(doc, "\n"), append(extended, "Function class:"+d.Class)
}
