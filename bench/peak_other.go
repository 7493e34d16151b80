//go:build !unix

package main

import "os"

func readPeakBytes(*os.ProcessState) int64 { return 0 }
