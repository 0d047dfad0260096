//go:build unix

package source

import (
	"fmt"
	"os"
	"testing"
)

func TestProcessSubstitution(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	fmt.Fprint(writer, "a: 1\n")
	writer.Close()
	files, err := Reader{}.Read(t.Context(), []string{fmt.Sprintf("/dev/fd/%d", reader.Fd())})
	if err != nil || files[0].Text != "a: 1\n" {
		t.Errorf("got %v, %v", files, err)
	}
}

func TestEndlessDevice(t *testing.T) {
	_, err := ReadFile("/dev/zero")
	wantError(t, err, "/dev/zero: the input is larger than the limit")
}
