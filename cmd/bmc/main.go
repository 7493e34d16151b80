// Command bmc is a bounded model checker for TLA+. This package only turns flags into calls, and results into output
// and an exit code.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	tuneGarbageCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)                            // a second interrupt terminates the process immediately
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // output files are still written if stdout is a closed pipe
	a := newApp(os.Stdout, os.Stderr)
	os.Exit(int(a.run(ctx, a.newRootCommand(), os.Args[1:])))
}
