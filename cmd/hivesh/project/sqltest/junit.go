package sqltest

import (
	"encoding/xml"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is the report that CI servers read, with a test case for each file.
func JUnit(results []Result, elapsed time.Duration) ([]byte, error) {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }
	suite := junitSuite{Name: "hivesh test", Tests: len(results), Time: seconds(elapsed)}
	for _, result := range results {
		c := junitCase{Name: filepath.Base(result.Path), Class: filepath.Dir(result.Path), File: result.Path, Time: seconds(result.Elapsed)}
		if result.Problem != "" {
			first, _, _ := strings.Cut(result.Problem, "\n")
			c.Failure = &junitFailure{Message: first, Text: result.Problem}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	report, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(report) + "\n"), err
}
