package main

import (
	"os"
	"runtime/debug"
)

// How the garbage collector is tuned. GOMEMLIMIT and GOGC win over these.
const (
	// Input near the size limits must not take twice the memory that it needs.
	memoryLimit = 300 << 20
	// The default lets the heap double, which a large release would notice in a small container.
	manyWorkloads, largeReleaseGCPercent = 2500, 40
	// In status little is live at any moment, so the default would spend a quarter of the time collecting.
	statusGCPercent = 400
)

func limitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
}

func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
