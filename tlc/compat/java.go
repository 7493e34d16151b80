package compat

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// libraryProperty is the Java system property that lists TLC's additional module directories.
	libraryProperty = "TLA-Library"
	mainClass       = "tlc2.TLC"
)

// tuningPrefixes start the options of the JVM that take no further argument and do not change a result.
var tuningPrefixes = []string{"-X", "-verbose", "-agentlib:", "-javaagent:", "--add-opens=", "--add-exports=", "--enable-native-access="}

// parseJavaOption parses an argument of the java command, so that `bmc tlc` can replace that command. argCount is zero
// if args[0] is not one.
func (r *Request) parseJavaOption(args []string) (argCount int, err error) {
	arg := args[0]
	switch {
	case slices.Contains([]string{"-cp", "-classpath", "--class-path", "-jar"}, arg):
		if len(args) < 2 {
			return 0, fmt.Errorf("%s requires an argument", arg)
		}
		r.addClassPath(args[1])
		return 2, nil
	case strings.HasPrefix(arg, "-D") && len(arg) > len("-D"):
		name, text, _ := strings.Cut(arg[len("-D"):], "=")
		r.Check.Properties[name] = text
		if name == libraryProperty {
			r.Check.Lib = append(r.Check.Lib, filepath.SplitList(text)...)
		}
		return 1, nil
	case slices.Contains([]string{mainClass, "-ea", "-da", "-server"}, arg),
		slices.ContainsFunc(tuningPrefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) }):
		return 1, nil
	}
	return 0, nil
}

// addClassPath makes the jars of a class path libraries. As in Java, an entry that does not exist is skipped.
func (r *Request) addClassPath(classPath string) {
	for _, entry := range filepath.SplitList(classPath) {
		if _, err := os.Stat(entry); err == nil {
			r.Check.Lib = append(r.Check.Lib, entry)
		}
	}
}
