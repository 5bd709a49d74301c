package groot

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/btcpp"
)

const (
	pollPeriod = 20 * time.Millisecond
	// busyPeriod takes its place while a program comes near to filling what its publisher keeps.
	busyPeriod  = 2 * time.Millisecond
	retryPeriod = 50 * time.Millisecond
	// boardPeriod is longer, since the program turns every entry into JSON each time.
	boardPeriod = 200 * time.Millisecond
	// restPeriod is how long a program is silent before its last tick is shown.
	restPeriod = 250 * time.Millisecond
)

// Watcher follows the program at an address, and the next one there when that ends.
type Watcher struct {
	Address string
	Out     *btrecord.Importer
	// Connected is told when a program answers, with its tree, and when it no longer does, with nil.
	Connected func(*bough.Program)
	// Warn is told what the recording lacks.
	Warn func(string)

	trees   map[string]*btcpp.Tree // by their XML, so that a restart keeps its tree
	hasSeen bool                   // a publisher
}

// Watch records until the context ends. It fails only if what first answers at the address is no publisher.
func (w *Watcher) Watch(ctx context.Context) error {
	w.trees = map[string]*btcpp.Tree{}
	dialer := net.Dialer{Timeout: patience}
	for ctx.Err() == nil {
		line, err := dialer.DialContext(ctx, "tcp", w.Address)
		if err == nil {
			err = w.follow(ctx, line)
		}
		pause := retryPeriod
		switch {
		case ctx.Err() != nil:
		case isHopeless(err) && !w.hasSeen:
			return fmt.Errorf("%s: %w", w.Address, err)
		case isHopeless(err):
			w.Warn(fmt.Sprintf("%s: %v", w.Address, err))
			pause = time.Second
		case line != nil && errors.Is(err, os.ErrDeadlineExceeded):
			w.Warn(fmt.Sprintf("%s did not answer a request within %v", w.Address, patience))
		}
		sleep(ctx, pause)
	}
	return nil
}

// isHopeless is true of a wrong address, and false where a program may yet start.
func isHopeless(err error) bool {
	_, isWrong := errors.AsType[*net.AddrError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	isUnreadable := errors.Is(err, errNotPublisher) || errors.Is(err, errRefused) || errors.Is(err, errLargeReply)
	return isWrong || isLookup && lookup.IsNotFound || isUnreadable
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// follow records one program until its line fails.
func (w *Watcher) follow(ctx context.Context, line net.Conn) error {
	defer line.Close()
	defer context.AfterFunc(ctx, func() { line.Close() })()
	p, err := greet(line)
	if err != nil {
		return err
	}
	s := session{Watcher: w, publisher: p}
	if err := s.open(); err != nil {
		return err
	}
	if w.hasSeen {
		w.Warn("the program restarted, or was out of reach: the timeline has a gap for each time")
	}
	w.hasSeen = true
	w.Connected(s.tree.Program)
	defer w.Connected(nil)
	defer s.close()
	for {
		if err := s.poll(); err != nil {
			return err
		}
		sleep(ctx, s.pause)
	}
}

// session is the watching of one program.
type session struct {
	*Watcher
	*publisher
	tree      *btcpp.Tree
	assembler *btcpp.Assembler
	statuses  []btcpp.Status // after the last transition
	entries   map[entryID]any

	pause           time.Duration // before the next poll
	heardAt, readAt time.Time     // the last transition, and the blackboards
	hasWarned       bool          // of the blackboards
}

// open has the program keep transitions first, so that few are missed of one that has just started.
func (s *session) open() error {
	if err := s.record(); err != nil {
		return err
	}
	xml, err := s.ask(askTree)
	if err != nil {
		return err
	}
	if s.trees[string(xml)] == nil {
		tree, err := s.readTree(xml)
		if err != nil {
			return err
		}
		s.trees[string(xml)] = tree
	}
	s.tree = s.trees[string(xml)]
	return nil
}

func (s *session) readTree(xml []byte) (*btcpp.Tree, error) {
	tree, err := btcpp.ReadTree(xml, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotPublisher, err)
	}
	boards, err := s.boards(tree)
	if err != nil && !errors.Is(err, errRefused) {
		return nil, err
	}
	// Each subtree that is found to share its entries may show that the one above does too.
	sharing := map[string]bool{}
	for {
		known := len(sharing)
		boards.findSharing(tree, sharing)
		if len(sharing) == known {
			return tree, nil
		}
		tree, err = btcpp.ReadTree(xml, sharing)
		if err != nil {
			return nil, err
		}
	}
}

func (s *session) close() {
	if s.assembler != nil {
		s.assembler.Close()
	}
}

func (s *session) poll() error {
	asked := s.now()
	news, err := s.news(s.tree)
	if err != nil {
		return err
	}
	s.pause = pollPeriod
	if len(news.transitions) > kept/4 {
		s.pause = busyPeriod
	}
	switch {
	case s.assembler == nil:
		s.begin(news)
	case len(news.transitions) >= kept:
		s.Warn("transitions were lost: the program made them faster than they could be fetched")
		s.begin(news)
	case !s.explains(news):
		s.Warn("transitions were lost: another monitor may be taking them")
		s.begin(news)
		err = s.record() // it may have ended the recording too
	}
	return errors.Join(err, s.add(news.transitions, asked))
}

// add takes transitions up to a time, and the blackboards if they are due. It is actions that
// write and read entries, so their values go with the last thing that an action did.
func (s *session) add(transitions []btcpp.Transition, until int64) (err error) {
	acted := len(transitions)
	for acted > 0 && !s.isOfAnAction(transitions[acted-1]) {
		acted--
	}
	s.assemble(transitions[:acted])
	if acted > 0 || time.Since(s.readAt) >= boardPeriod {
		err = s.readEntries()
	}
	s.assemble(transitions[acted:])
	if time.Since(s.heardAt) >= restPeriod {
		s.assembler.Rest(until)
	}
	return err
}

func (s *session) assemble(transitions []btcpp.Transition) {
	for _, t := range transitions {
		s.assembler.Add(t)
		s.statuses[t.Node], s.heardAt = t.Status, time.Now()
	}
}

// begin starts a stretch of ticks. What a node was before a transition is not known, and is taken to be idle.
func (s *session) begin(n news) {
	s.close()
	s.statuses, s.entries, s.readAt = n.statuses, nil, time.Time{}
	for _, t := range n.transitions {
		s.statuses[t.Node] = btcpp.Idle
	}
	s.assembler = btcpp.NewAssembler(s.tree, s.Out, s.statuses)
}

// explains reports whether each node that has another status has a transition too.
func (s *session) explains(n news) bool {
	expected := slices.Clone(s.statuses)
	for _, t := range n.transitions {
		expected[t.Node] = n.statuses[t.Node]
	}
	return slices.Equal(expected, n.statuses)
}

func (s *session) isOfAnAction(t btcpp.Transition) bool {
	return t.Status != btcpp.Idle && s.tree.Program.Nodes()[t.Node].Node.IsAction()
}

func (s *session) readEntries() error {
	s.readAt = time.Now()
	boards, err := s.boards(s.tree)
	if errors.Is(err, errRefused) {
		if !s.hasWarned {
			s.Warn("the blackboards are not shown: " + err.Error())
		}
		s.hasWarned = true
		return nil
	}
	if err != nil {
		return err
	}
	entries := boards.entries(s.tree)
	s.assembler.SetEntries(changes(s.entries, entries))
	s.entries = entries
	return nil
}
