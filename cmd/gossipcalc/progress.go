package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar for the current stage, once the command has run long enough to need one.
// A nil progress draws nothing.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer
	began    time.Time
	stage    string
	done     float64
	bar      *progressbar.ProgressBar
	timer    *time.Timer
}

const (
	progressDelay  = 400 * time.Millisecond
	progressPeriod = 100 * time.Millisecond
	progressSteps  = 1000
)

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &progress{terminal: w, began: time.Now()}
}

func (p *progress) update(stage string, done float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage, p.done = stage, 0
	if done > 0 { // and not NaN
		p.done = min(done, 0.999) // a full bar would close itself
	}
	if p.timer == nil {
		p.timer = time.AfterFunc(progressDelay-time.Since(p.began), p.draw)
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(progressSteps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true))
	}
	if p.bar.State().Description != p.stage {
		p.bar.Reset() // or the new stage would show the old one's share
		p.bar.Describe(p.stage)
	}
	_ = p.bar.Set(int(p.done * progressSteps)) // a bar that cannot be drawn is no reason to stop
	p.timer.Reset(progressPeriod)
}

// clear removes the bar, so that other output starts on a clean line.
func (p *progress) clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	p.bar, p.timer = nil, nil
}
