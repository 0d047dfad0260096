package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// How the garbage collector is tuned. GOMEMLIMIT and GOGC win over these.
const (
	// Input near the size limits must not take twice the memory that it needs.
	memoryLimit = 300 << 20
	// This puts the first collection off from 4 MB to 8, so that most runs end without one.
	firstGCPercent, usualGCPercent = 200, 100
	// The usual percent lets the heap double, which a large release would notice in a small container.
	manyWorkloads, largeReleaseGCPercent = 2500, 40
	// In status little is live at any moment, so the usual percent would spend a quarter of the time collecting.
	statusGCPercent = 400
)

func limitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstGCPercent)
		// Nothing refers to this pointer, so the first collection runs its cleanup.
		runtime.AddCleanup(new(*int), func(struct{}) { afterFirstGC.Do(func() { debug.SetGCPercent(usualGCPercent) }) }, struct{}{})
	}
}

// afterFirstGC is used up by a command that chooses its own percent.
var afterFirstGC sync.Once

func setGCPercent(percent int) {
	afterFirstGC.Do(func() {})
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
