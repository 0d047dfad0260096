// Package termquiet keeps Bubble Tea v1 from querying the terminal while the program starts.
// That query would swallow typed-ahead input in every command, and stall for five seconds
// where nothing answers. It is not sent to a dumb terminal.
//
// Go initialises this package before Bubble Tea only as long as it imports nothing but os.
package termquiet

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. The package that imports Bubble Tea calls it from its own init.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
