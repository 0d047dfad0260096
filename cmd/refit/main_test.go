package main

import (
	"testing"

	"refit/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
