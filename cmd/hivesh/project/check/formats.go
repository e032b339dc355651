package check

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
)

// Formats lists the names that [Print] takes.
func Formats() []string { return []string{"text", "json", "sarif", "github"} }

// Print writes findings in one of the [Formats]. The version is hivesh's.
func Print(out io.Writer, format string, findings []Finding, version string) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	switch format {
	case "json":
		return encoder.Encode(append([]Finding{}, findings...))
	case "sarif":
		return encoder.Encode(sarifLog(findings, version))
	}
	for _, f := range findings {
		line := f.text()
		if format == "github" {
			line = f.annotation()
		}
		if _, err := io.WriteString(out, line); err != nil {
			return err
		}
	}
	return nil
}

func (f Finding) text() string {
	return output.Escape(fmt.Sprintf("%s:%d:%d: %s: %s", f.File, f.Line, f.Column, f.Severity, f.Message), "") + "\n" + f.excerpt
}

func (f Finding) withHint() string { return strings.TrimSpace(f.Message + "\n" + f.Hint) }

// annotation is a workflow command of GitHub Actions.
func (f Finding) annotation() string {
	data := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	property := strings.NewReplacer(append(data, ":", "%3A", ",", "%2C")...).Replace
	command := string(f.Severity)
	if f.Severity == Note {
		command = "notice"
	}
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s\n", command, property(strings.TrimPrefix(f.File, "./")), f.Line, f.Column,
		property(f.Name), strings.NewReplacer(data...).Replace(f.withHint()))
}

type object = map[string]any

// sarifLog follows SARIF 2.1.0, whose levels have the names of the severities.
func sarifLog(findings []Finding, version string) object {
	braces := strings.NewReplacer("{", "{{", "}", "}}") // a single one would start a placeholder
	var names []string
	rules, results := []object{}, []object{}
	for _, f := range findings {
		if !slices.Contains(names, f.Name) {
			names, rules = append(names, f.Name), append(rules, object{"id": f.Name})
		}
		results = append(results, object{
			"ruleId": f.Name, "ruleIndex": slices.Index(names, f.Name), "level": f.Severity, "message": object{"text": braces.Replace(f.withHint())},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uriOf(f.File)}, "region": object{"startLine": f.Line, "startColumn": f.Column},
			}}},
		})
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "hivesh", "version": version, "rules": rules}}, "columnKind": "unicodeCodePoints", "results": results,
		}},
	}
}

func uriOf(file string) string {
	authority, path := "", filepath.Clean(file)
	if storage.Scheme(file) != "" {
		authority, path = storage.Split(file)
	} else if filepath.IsAbs(file) {
		authority = "file://"
	}
	return authority + (&url.URL{Path: path}).String()
}
