package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// hang outlasts a test's patience, and still ends a program that a failed test has left.
const hang = 5 * time.Minute

// leavesProgram is the test binary as a program that serves leaves. It tells what it
// does on standard error. With the argument "deaf" it ignores SIGTERM, and with "stubborn"
// the end of its input too. ENTRIES in its environment gives the entries that it declares.
func leavesProgram() {
	if len(os.Args) > 1 {
		signal.Ignore(syscall.SIGTERM)
	}
	if slices.Contains(os.Args, "stubborn") {
		defer time.Sleep(hang)
	}
	fmt.Printf(`{"type":"declare","version":1,"actions":["Drive","Say","Echo","Do"],"instants":["Mark","SayNow","Dawdle"],`+
		`"conditions":["Exists","Same","Mute","Await","Shout","SayIf"],"entries":%s}`+"\n", cmp.Or(os.Getenv("ENTRIES"), `{"first":1}`))
	halts := map[int]chan struct{}{}
	var running sync.WaitGroup
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 8<<20); lines.Scan(); {
		var r leafRequest
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			panic(err)
		}
		switch {
		case r.Type == "ping":
			fmt.Println(`{"type":"pong"}`)
		case r.Type == "halt":
			close(halts[r.ID])
			delete(halts, r.ID)
		case r.Leaf == "Drive":
			halt := make(chan struct{})
			halts[r.ID] = halt
			fmt.Fprintln(os.Stderr, "start", r.Name)
			running.Go(func() { r.drive(halt) })
		case r.Leaf == "Dawdle":
			running.Go(r.dawdle)
		case r.Type == "start":
			halts[r.ID] = make(chan struct{})
			r.serve()
		default:
			r.serve()
		}
	}
	for _, halt := range halts {
		close(halt)
	}
	running.Wait()
}

type leafRequest struct {
	Type, Leaf, Name string
	ID               int
	Ports            map[string]json.RawMessage
}

func (r leafRequest) text(port string) (text string) {
	_ = json.Unmarshal(r.Ports[port], &text)
	return text
}

func (r leafRequest) answer(ok bool) {
	fmt.Printf(`{"type":"result","id":%d,"status":%q}`+"\n", r.ID, map[bool]string{true: "SUCCESS", false: "FAILURE"}[ok])
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func awaitFile(path string) {
	for !fileExists(path) {
		time.Sleep(2 * time.Millisecond)
	}
}

// drive runs until a file exists. If it is halted it brakes, for a time or until another file exists.
func (r leafRequest) drive(halt <-chan struct{}) {
	for done := false; !done && !fileExists(r.text("until")); {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-halt:
			fmt.Fprintln(os.Stderr, "brake", r.Name)
			brake, _ := time.ParseDuration(r.text("brake"))
			time.Sleep(brake)
			awaitFile(cmp.Or(r.text("braked"), "."))
			done = true
		}
	}
	fmt.Fprintln(os.Stderr, "end", r.Name)
	r.answer(true)
}

// dawdle waits for a file, while the program goes on reading.
func (r leafRequest) dawdle() {
	fmt.Fprintln(os.Stderr, "start", r.Name)
	awaitFile(r.text("until"))
	fmt.Fprintln(os.Stderr, "end", r.Name)
	r.answer(true)
}

func (r leafRequest) serve() {
	switch r.Leaf {
	case "Mark":
		fmt.Fprintln(os.Stderr, "do", r.Name)
		r.answer(true)
	case "Await": // holds the tick until a file exists
		fmt.Fprintln(os.Stderr, "await", r.text("file"))
		awaitFile(r.text("file"))
		r.answer(true)
	case "Shout":
		fmt.Fprintln(os.Stderr, strings.Repeat("!", 10_000))
		r.answer(true)
	case "Exists":
		r.answer(fileExists(r.text("file")))
	case "Same", "Echo":
		fmt.Printf(`{"type":"result","id":%d,"status":"SUCCESS","ports":{"out":%s}}`+"\n", r.ID, r.Ports["in"])
	case "Say", "SayNow", "SayIf": // lines begin with a "|" where they would else be a {key}
		fmt.Println(strings.NewReplacer("'", `"`, "ID", fmt.Sprint(r.ID), "|", "\n", "LONG", strings.Repeat("x", 2<<20)).Replace(r.text("lines")))
	case "Do":
		r.misbehave()
	}
}

func (r leafRequest) misbehave() {
	switch r.text("what") {
	case "crash":
		os.Exit(3)
	case "quit":
		r.answer(true)
		os.Exit(0)
	case "hang":
		time.Sleep(hang)
	case "answer and hang":
		r.answer(true)
		time.Sleep(hang)
	case "spawn":
		grandchild := exec.Command("sleep", fmt.Sprint(hang.Seconds()))
		grandchild.Stdout, grandchild.Stderr = os.Stdout, os.Stderr
		r.answer(grandchild.Start() == nil)
	}
}
