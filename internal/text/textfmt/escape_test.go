package textfmt

import (
	"os/exec"
	"testing"
)

func TestPrintable(t *testing.T) {
	if got := Printable("é\x1b[2J\n\u202e\u009b\xff"); got != "é"+`\x1b[2J\n\u202e\u009b`+"\ufffd" {
		t.Errorf("got %q", got)
	}
}

func TestAShellReadsAWordBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh on PATH")
	}
	for _, word := range []string{"Deployment/a/b#c", "", "#x", "it's $(echo no) `echo no` *", "a b;c", "~"} {
		if out, err := exec.Command("sh", "-c", "printf %s "+ShellWord(word)).Output(); err != nil || string(out) != word {
			t.Errorf("%q comes back as %q (%v)", word, out, err)
		}
	}
}
