package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gossipcalc/gossipcalc/internal/journal"
	"github.com/gossipcalc/gossipcalc/internal/memory"
	"github.com/gossipcalc/gossipcalc/internal/version"
)

// A SweepCase is what Open and Compare take. The options' Progress is not called.
type SweepCase struct {
	Graph   string
	Matrix  string // a file for OpenMatrix, in place of Graph
	Options Options
}

// SweepOptions say how cases are run. They change no result, and the zero value works.
type SweepOptions struct {
	// Results names a file that gains a line for each finished case. A case that
	// it already holds is not run again, unless it failed or has options that no
	// flag can express, such as Custom methods.
	Results string
	// Shard, from 1 to Shards, takes every Shards-th case. With no Shards, all are taken.
	Shard, Shards int
	// Jobs is the most cases that run at once; 0 means one for each core.
	Jobs int
	// Progress, if set, is told how many cases have finished.
	Progress func(finished, total int)
}

// Sweep compares methods in many cases at once, and fits how their counts scale.
//
// Every case gives what Compare would give alone. Cases share the networks and
// optima that they have in common, and together keep within their MaxMemory. One
// that fails is recorded, and the rest go on. If the context ends or the results
// file cannot be written, Sweep returns what has finished together with the error.
func Sweep(ctx context.Context, cases []SweepCase, options SweepOptions) (*Scaling, error) {
	if err := options.check(cases); err != nil {
		return nil, err
	}
	s := &sweep{options: options, tasks: options.tasksOf(cases)}
	var notes []string
	if options.Results != "" {
		file, known, torn, err := openResults(options.Results)
		if err != nil {
			return nil, err
		}
		s.results, notes = file, torn
		for _, t := range s.tasks {
			if old := known[t.record.identity()]; old != nil && t.unreadable == nil {
				t.record, t.done = old, true
				s.finished++
			}
		}
		if s.finished > 0 {
			notes = append(notes, fmt.Sprintf("took %d of %s from %s", s.finished, plural(len(s.tasks), "case"), options.Results))
		}
	}
	err := s.run(ctx)
	if s.results != nil {
		err = cmp.Or(err, notKept(s.results.Close()))
	}
	records := []*Record{}
	for _, t := range s.tasks {
		if t.done {
			records = append(records, t.record)
		}
	}
	if len(records) < len(s.tasks) {
		notes = append(notes, fmt.Sprintf("the sweep is incomplete: %d of its %d cases finished", len(records), len(s.tasks)))
	}
	if options.Shards > 1 {
		notes = append(notes, fmt.Sprintf("this is shard %d of %d; the report command merges their results files", options.Shard, options.Shards))
	}
	return newScaling(records, notes), err
}

func (o SweepOptions) check(cases []SweepCase) error {
	switch {
	case len(cases) == 0:
		return errors.New("a sweep needs at least one case")
	case (o.Shard != 0 || o.Shards != 0) && !(1 <= o.Shard && o.Shard <= o.Shards):
		return fmt.Errorf("--shard counts from 1 to the number of shards, so there is no %d/%d", o.Shard, o.Shards)
	case slices.ContainsFunc(cases, func(c SweepCase) bool { return (c.Graph == "") == (c.Matrix == "") }):
		return errors.New("each case needs a graph or a matrix, and not both")
	case o.Jobs < 0:
		return fmt.Errorf("--jobs must be positive, not %d", o.Jobs)
	case slices.ContainsFunc(cases, func(c SweepCase) bool { return c.Options.CheckCompare() == nil }):
		return nil
	}
	return cases[0].Options.CheckCompare() // a mistake in all cases is no result to record
}

// A task is a case on its way to a record.
type task struct {
	SweepCase
	record           *Record
	done             bool
	files            []*fingerprint
	unreadable       error
	network, problem string // its groups in the store
}

// tasksOf returns the shard's cases, each once. Only their settings decide who
// takes which, so shards agree whatever files they see.
func (o SweepOptions) tasksOf(cases []SweepCase) (tasks []*task) {
	seen, total, program := map[string]bool{}, 0, version.String()
	fingerprints := map[string]func() (*fingerprint, error){}
	for _, c := range cases {
		chosen, defaults := settingsOf(c)
		t := &task{SweepCase: c, record: &Record{Settings: chosen, Defaults: defaults, Program: program}}
		key := chosen.key()
		if seen[key] && chosen.repeatable() {
			continue
		}
		seen[key] = true
		if total++; o.Shards > 0 && (total-1)%o.Shards != o.Shard-1 {
			continue
		}
		t.record.position = total
		for _, path := range c.Inputs() {
			if fingerprints[path] == nil {
				fingerprints[path] = sync.OnceValues(func() (*fingerprint, error) { return fingerprintOf(path) })
			}
			f, err := fingerprints[path]()
			if t.unreadable = cmp.Or(t.unreadable, err); f != nil {
				t.files, t.record.Inputs = append(t.files, f), append(t.record.Inputs, f.Input)
			}
		}
		tasks = append(tasks, t)
	}
	for _, t := range tasks {
		t.record.total = total
	}
	return tasks
}

// findGroups names the cases with which the task can share its network, and its problem.
func (t *task) findGroups() {
	o := t.Options
	group := func(name string, own Options) string {
		own.Seed, own.Exact, own.MaxMemory = o.Seed, o.Exact, o.MaxMemory // these bear on everything
		settings, _ := flagsOf(own)
		if !settings.repeatable() {
			name += fmt.Sprint(" of case ", t.record.position)
		}
		return name + settings.key()
	}
	t.network = group(fmt.Sprintf("network %q %q", t.Graph, t.Matrix), Options{NetworkOptions: o.NetworkOptions})
	t.problem = group("problem", Options{ProblemOptions: o.ProblemOptions})
}

type sweep struct {
	options SweepOptions
	tasks   []*task
	results *journal.File // nil if none are kept

	mu       sync.Mutex
	finished int
}

// leastShare is so little memory that no case is worth trying with it.
const leastShare = 1 << 16

// run goes in waves. Each running case has an equal share of the memory, and so
// has the store. A case that its share holds back in any way waits for a wave
// with fewer jobs, and in the last wave it has all the memory.
func (s *sweep) run(ctx context.Context) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s.advance(0)
	for jobs := cmp.Or(s.options.Jobs, runtime.GOMAXPROCS(0)); ; jobs /= 2 {
		waiting := slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return t.done })
		if len(waiting) == 0 {
			return context.Cause(ctx)
		}
		limit := int64(math.MaxInt64)
		for _, t := range waiting {
			limit = min(limit, cmp.Or(t.Options.MaxMemory, memory.DefaultLimit))
		}
		if jobs = min(jobs, len(waiting)); jobs == 0 || len(waiting) == 1 {
			s.runAlone(ctx, abort, waiting)
			return context.Cause(ctx)
		}
		if share := limit / int64(jobs+1); share >= leastShare {
			s.runTogether(ctx, abort, waiting, jobs, share)
		}
	}
}

func newStore(tasks []*task, budget float64) *store {
	shared := &store{budget: budget, waiting: map[string]int{}, kept: map[storeKey]*stored{}}
	for _, t := range tasks {
		t.findGroups()
		shared.waiting[t.network]++
		shared.waiting[t.problem]++
	}
	return shared
}

func (s *sweep) runTogether(ctx context.Context, abort func(error), tasks []*task, jobs int, share int64) {
	shared, queue := newStore(tasks, float64(share)), make(chan *task)
	var workers sync.WaitGroup
	for range jobs {
		workers.Go(func() {
			for t := range queue {
				attempt, giveUp := context.WithCancel(ctx)
				limit, stop := memory.Watch(share, giveUp)
				s.attempt(attempt, abort, t, shared, limit)
				stop()
				giveUp()
			}
		})
	}
	for _, t := range tasks {
		queue <- t
	}
	close(queue)
	workers.Wait()
}

// runAlone keeps nothing from one case to the next but what both need.
func (s *sweep) runAlone(ctx context.Context, abort func(error), tasks []*task) {
	shared := newStore(tasks, math.Inf(1))
	for k, t := range tasks {
		for key := range shared.kept {
			if tasks[k-1].network != t.network || key.group != t.network && key.group != t.problem {
				delete(shared.kept, key)
			}
		}
		s.attempt(ctx, abort, t, shared, t.Options.MaxMemory)
	}
}

// attempt finishes a task, unless the context ends first.
func (s *sweep) attempt(ctx context.Context, abort func(error), t *task, shared *store, limit int64) {
	defer shared.release(t.network)
	defer shared.release(t.problem)
	if ctx.Err() != nil {
		return
	}
	result, err := t.compare(ctx, shared, limit)
	if ctx.Err() != nil {
		return
	}
	for _, f := range t.files {
		err = cmp.Or(f.check(), err)
	}
	if err == nil {
		err = t.record.setResult(result)
	}
	if err != nil {
		t.record.Comparison, t.record.result, t.record.Error = nil, nil, err.Error()
	}
	t.record.Finished, t.done = time.Now().UTC(), true
	if s.results != nil {
		line, err := t.record.line()
		if err == nil {
			err = s.results.Append(line)
		}
		if err != nil {
			abort(notKept(err))
		}
	}
	s.advance(1)
}

func notKept(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the results: %w", err)
}

func (t *task) compare(ctx context.Context, shared *store, limit int64) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a fault in one method must not cost hours of other cases
			err = fmt.Errorf("a fault in the program: %v", cause)
		}
	}()
	options := t.Options
	if err := cmp.Or(t.unreadable, options.CheckCompare()); err != nil {
		return nil, err
	}
	options.MaxMemory, options.Progress, options.problems = limit, nil, &sharedProblems{shared, t.problem}
	network, err := shared.network(ctx, t.network, func() (*Network, error) {
		if t.Matrix != "" {
			return OpenMatrix(ctx, t.Matrix, options)
		}
		return Open(ctx, t.Graph, options)
	})
	if err != nil {
		return nil, err
	}
	comparison, err := Compare(ctx, network, options)
	if err != nil {
		return nil, err
	}
	return json.Marshal(comparison)
}

func (s *sweep) advance(cases int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished += cases; s.options.Progress != nil {
		s.options.Progress(s.finished, len(s.tasks))
	}
}
