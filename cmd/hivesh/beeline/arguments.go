package beeline

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/lang/charset"
)

const usage = `Usage: beeline [-u URL] [-n USER] [-p PASSWORD | -w FILE] [-i FILE]... [-e STATEMENTS... | -f FILE]
   --hivevar NAME=VALUE     set the variable ${NAME}
   --hiveconf NAME=VALUE    set a setting
   --outputformat=FORMAT    table, vertical, csv2, tsv2, dsv, csv, tsv, xmlattr, xmlelements, json or jsonfile
   --showHeader=BOOLEAN     --headerInterval=ROWS     --nullemptystring=BOOLEAN   --delimiterForDSV=CHARACTER
   --maxWidth=WIDTH         --maxColumnWidth=WIDTH    --truncateTable=BOOLEAN     --incrementalBufferRows=ROWS
   --escapeCRLF=BOOLEAN     --showElapsedTime=BOOLEAN --convertBinaryArrayToString=BOOLEAN
   --silent=BOOLEAN         print only results and errors
   --force=BOOLEAN          go on after a statement fails
With $HIVESH_SANDBOX set to a folder, statements run in that sandbox, whatever server the URL names.
`

// Arguments is the command line.
type Arguments struct {
	options
	url, user, password, file string
	statements, initFiles     []string
	session                   map[string]string // what --hivevar and --hiveconf give, as a session is opened with it
	asksPassword, help        bool
}

// options are those that --name=value and !set change.
type options struct {
	format, delimiter                                                 string
	silent, force, header, elapsed, emptyNull, truncates              bool
	escapesLineEnds, binaryAsText, quotes                             bool
	headerInterval, maxWidth, maxColumnWidth, bufferedRows, timeLimit int
}

// Parse reads the command line. As in beeline, an option with two dashes that it does not know is passed over.
func Parse(args []string) (a Arguments, err error) {
	a.session, a.options = map[string]string{}, options{
		format: "table", delimiter: "|", header: true, elapsed: true, binaryAsText: true,
		headerInterval: 100, maxWidth: 80, maxColumnWidth: 50, bufferedRows: 1000,
		quotes: strings.Contains(os.Getenv("HADOOP_CLIENT_OPTS")+os.Getenv("HADOOP_OPTS"), "-Ddisable.quoting.for.sv=false"),
	}
	for len(args) > 0 && err == nil {
		flag := args[0]
		name, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch args = args[1:]; {
		case !strings.HasPrefix(flag, "-"):
			err = fmt.Errorf("Unexpected argument %s: give statements with -e, in quotes", flag)
		case name == "help" || flag == "-h":
			a.help = true
		case flag == "-p" && (len(args) == 0 || strings.HasPrefix(args[0], "-")):
			a.asksPassword = true
		case name == "hivevar" || name == "hiveconf" || !strings.HasPrefix(flag, "--"):
			if !hasValue && len(args) > 0 {
				value, hasValue, args = args[0], true, args[1:]
			}
			if err = a.take(name, value); err == nil && !hasValue {
				err = fmt.Errorf("Missing argument for option: %s", name)
			}
		default:
			if !hasValue {
				value = "true"
			}
			if err = a.set(name, value); errors.Is(err, errNoOption) {
				err = nil
			}
		}
	}
	if err == nil && a.statements != nil && a.file != "" {
		err = errors.New("The '-e' and '-f' options cannot be specified simultaneously")
	}
	return a, err
}

// NamesEmbedded reports whether the URL is the one with no host, which asks for a server in this process.
func (a Arguments) NamesEmbedded() bool {
	address, err := parseURL(a.url)
	return err == nil && len(address.hosts) == 0
}

// HasInput reports whether -e or -f is given.
func (a Arguments) HasInput() bool { return a.statements != nil || a.file != "" }

// Script is the file of -f, or "".
func (a Arguments) Script() string { return a.file }

func (a *Arguments) take(flag, value string) error {
	switch flag {
	case "u":
		a.url = strings.Trim(value, `'"`)
	case "n":
		a.user = value
	case "p":
		a.password = value
	case "w":
		text, err := os.ReadFile(value)
		a.password = strings.TrimSpace(charset.Text(text))
		return err
	case "e":
		a.statements = append(a.statements, value)
	case "f":
		a.file = value
	case "i":
		a.initFiles = append(a.initFiles, value)
	case "hivevar", "hiveconf":
		name, value, found := strings.Cut(value, "=")
		if !found {
			return fmt.Errorf("--%s takes NAME=VALUE, not %q", flag, name)
		}
		a.session["set:"+flag+":"+name] = value
	case "d", "a": // the JDBC driver, and how it logs in
	default:
		return fmt.Errorf("Unrecognized option: -%s", flag)
	}
	return nil
}

// byName gives each option's place. Those that change nothing here have none.
func (o *options) byName() map[string]any {
	all := map[string]any{
		"outputformat": &o.format, "delimiterfordsv": &o.delimiter, "silent": &o.silent, "force": &o.force,
		"showheader": &o.header, "showelapsedtime": &o.elapsed, "nullemptystring": &o.emptyNull, "truncatetable": &o.truncates,
		"escapecrlf": &o.escapesLineEnds, "convertbinaryarraytostring": &o.binaryAsText, "headerinterval": &o.headerInterval,
		"maxwidth": &o.maxWidth, "maxcolumnwidth": &o.maxColumnWidth, "incrementalbufferrows": &o.bufferedRows, "timeout": &o.timeLimit,
	}
	for name := range strings.FieldsSeq(`autocommit autosave color fastconnect historyfile incremental isolation maxheight
		maxhistoryrows delimiter numberformat showdbinprompt shownestederrs showwarnings trimscripts verbose`) {
		all[name] = nil
	}
	return all
}

var errNoOption = errors.New("there is no such option")

func (o *options) set(name, value string) error {
	name = strings.ToLower(name)
	if name == "numberformat" && value != "default" || name == "delimiter" && value != ";" { // to pass them over would change the results
		return fmt.Errorf("The option %s is not supported", name)
	}
	place, known := o.byName()[name]
	switch place := place.(type) {
	case *bool:
		*place = strings.Contains(" true 1 on yes ", " "+strings.ToLower(value)+" ")
	case *int:
		if number, err := strconv.ParseUint(value, 10, 31); err == nil {
			*place = int(number)
		} else if value != "-1" {
			return fmt.Errorf("Error setting configuration: %s: %s is no count", name, value)
		}
	case *string:
		*place = strings.Trim(value, `'"`)
	}
	if !known {
		return fmt.Errorf("Error setting configuration: %s: %w", name, errNoOption)
	}
	return nil
}
