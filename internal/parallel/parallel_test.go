package parallel

import "testing"

func TestMapInRunsHandsOnOnlyFromTheInputBefore(t *testing.T) {
	inputs := make([]int, 1000)
	for i := range inputs {
		inputs[i] = i + 1
	}
	handedOn := 0
	for i, before := range MapInRuns(inputs, func(previous *int, n int) (before int) {
		before, *previous = *previous, n
		return before
	}) {
		if before != 0 && before != i {
			t.Errorf("input %d followed %d", i+1, before)
		}
		handedOn += min(before, 1)
	}
	if handedOn < 900 {
		t.Errorf("only %d of 1000 inputs got what the one before left", handedOn)
	}
}
