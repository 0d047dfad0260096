package suggest

import "testing"

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"toleration": "tolerations", "NODESELECTOR": "nodeSelector", "evn": "env", "x": "", "volumes": ""} {
		if got := Nearest(word, []string{"env", "nodeSelector", "tolerations"}); got != want {
			t.Errorf("%s gives %q, want %q", word, got, want)
		}
	}
}
