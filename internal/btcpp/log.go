package btcpp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
)

// The limits of a log, since it is held in memory.
const (
	maxTransitions = 50_000_000
	// maxEvents bounds a log in which each tick passes thousands of running nodes.
	maxEvents = 10 * maxTransitions
	// maxNodes bounds the nodes in the trees of all its runs.
	maxNodes = 4 * bough.MaxNodes
)

var errNotLog = errors.New("not a log of BehaviorTree.CPP 4")

var errCutInHead = errors.New("it ends before its tree does")

var errTooMany = fmt.Errorf("it has more than %d million transitions", maxTransitions/1_000_000)

const cutShort = "the log was cut short, or is still being written: it is read up to its last whole transition"

// Log is what a file holds.
type Log struct {
	Runs []Run
	// Foreign says that BehaviorTree.CPP wrote it, as it did all that [Open] reads.
	Foreign bool
	// Warning says what the file lacks, if anything.
	Warning string
}

// Run is what one logger wrote. A database may hold many.
type Run struct {
	Number    int64
	Program   *bough.Program
	Recording *btrecord.Recording
}

// IsLog reports whether a file begins as a .btlog file or a SQLite database does.
func IsLog(path string) bool {
	head, err := headOf(path)
	return err == nil && (strings.HasPrefix(head, btlogMagic) || strings.HasPrefix(head, sqliteMagic))
}

// headOf returns the first bytes of a regular file. A pipe is not read, since that would use them up.
func headOf(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, sqliteHeadSize))
	return string(head), err
}

// Open reads a .btlog file or a database, as far as it is written.
func Open(ctx context.Context, path string) (*Log, error) {
	head, err := headOf(path)
	if err != nil {
		return nil, err
	}
	log, err := read(ctx, path, head)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", plain.Text(path), err)
	}
	return log, nil
}

func read(ctx context.Context, path, head string) (*Log, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(head, sqliteMagic):
		return readDatabase(ctx, path, head, info)
	case !strings.HasPrefix(head, btlogMagic):
		return nil, errNotLog
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBtlog(ctx, file, info.Size())
}

// builder assembles the runs of a log, within the limits.
type builder struct {
	ctx                 context.Context
	runs                []*openRun
	transitions, events int64
}

type openRun struct {
	*Assembler
	number int64
	tree   *Tree
}

func (b *builder) begin(number int64, tree *Tree) *openRun {
	run := &openRun{NewAssembler(tree, btrecord.NewImporter(math.MaxInt32), nil), number, tree}
	b.runs = append(b.runs, run)
	return run
}

func (b *builder) add(run *openRun, t Transition) error {
	before := run.events
	run.Add(t)
	b.transitions++
	b.events += run.events - before
	switch {
	case b.transitions > maxTransitions:
		return errTooMany
	case b.events > maxEvents:
		return fmt.Errorf("its ticks pass through more than %d million nodes in all", maxEvents/1_000_000)
	case b.transitions%1024 == 0:
		return b.ctx.Err()
	}
	return nil
}

func (b *builder) close() (runs []Run) {
	for _, run := range b.runs {
		run.Close()
		runs = append(runs, Run{run.number, run.tree.Program, run.out.Recording()})
	}
	return runs
}
