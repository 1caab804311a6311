package main

import (
	"math"
	"strings"
	"testing"
	"time"
)

// screen is one line of a terminal.
type screen struct {
	line   []rune
	cursor int
}

func (s *screen) Write(text []byte) (int, error) {
	for _, r := range string(text) {
		if r == '\r' {
			s.cursor = 0
			continue
		}
		if s.cursor == len(s.line) {
			s.line = append(s.line, ' ')
		}
		s.line[s.cursor] = r
		s.cursor++
	}
	return len(text), nil
}

func TestProgressLeavesNothingBehind(t *testing.T) {
	s := &screen{}
	p := &progress{terminal: s, began: time.Now().Add(time.Hour)} // so that only this test draws
	shows := func() string {
		p.mu.Lock()
		defer p.mu.Unlock()
		return strings.TrimSpace(string(s.line))
	}
	p.update("a stage with a long name", 0.5)
	p.draw()
	if got := shows(); !strings.HasPrefix(got, "a stage with a long name  50% |") || strings.Count(got, "█") != progressWidth/2 {
		t.Errorf("half way, the screen shows %q", got)
	}
	p.update("short", math.NaN())
	p.draw()
	if got := shows(); !strings.HasPrefix(got, "short   0% |") || strings.Count(got, "|") != 2 || strings.Contains(got, "█") {
		t.Errorf("at the next stage, the screen shows %q", got)
	}
	p.clear()
	if got := shows(); got != "" || s.cursor != 0 {
		t.Errorf("after clearing, the screen shows %q with the cursor at %d", got, s.cursor)
	}
}
