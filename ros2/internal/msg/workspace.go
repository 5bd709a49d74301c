package msg

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough/internal/plain"
)

// Workspace finds definitions in the folders where packages are installed. Any goroutine may use it.
type Workspace struct {
	Prefixes []string // the first that has a package wins

	mu       sync.Mutex
	messages map[string]*Type // nil for one that is being read
}

// Sourced returns the workspace of the environment.
func Sourced() *Workspace {
	prefixes := filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH"))
	return &Workspace{Prefixes: slices.DeleteFunc(prefixes, func(p string) bool { return p == "" })}
}

// ErrNotInstalled is for a package or a type that the workspace lacks.
var ErrNotInstalled = errors.New("is not installed")

// Prefix returns the folder that a package is installed in.
func (w *Workspace) Prefix(pkg string) (string, error) {
	var others []string
	for _, prefix := range w.Prefixes {
		if _, err := os.Stat(filepath.Join(prefix, "share", pkg)); err == nil {
			return prefix, nil
		}
		folders, _ := os.ReadDir(filepath.Join(prefix, "share")) // only for the hint
		for _, folder := range folders {
			others = append(others, folder.Name())
		}
	}
	hint := cmp.Or(plain.Hint(pkg, slices.Values(others)), "; source the workspace that has it")
	return "", fmt.Errorf("package %s %w%s", pkg, ErrNotInstalled, hint)
}

// Message reads a type such as "std_msgs/msg/String". Here, as for services and actions, the middle may be left out.
func (w *Workspace) Message(name string) (*Type, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.message(name)
}

func (w *Workspace) message(name string) (*Type, error) {
	name, err := fullName(name, "msg")
	if err != nil {
		return nil, err
	}
	if t, known := w.messages[name]; t != nil {
		return t, nil
	} else if known {
		return nil, fmt.Errorf("%s holds itself", name)
	}
	if w.messages == nil {
		w.messages = map[string]*Type{}
	}
	w.messages[name] = nil
	types, err := w.read(name, name)
	if err != nil {
		delete(w.messages, name)
		return nil, err
	}
	w.messages[name] = types[0]
	return types[0], nil
}

// Service reads a service's type.
func (w *Workspace) Service(name string) (*Service, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.service(name)
}

func (w *Workspace) service(name string) (*Service, error) {
	name, err := fullName(name, "srv")
	if err != nil {
		return nil, err
	}
	types, err := w.read(name, name+"_Request", name+"_Response")
	if err != nil {
		return nil, err
	}
	return &Service{name, types[0], types[1]}, nil
}

// Action reads an action's type.
func (w *Workspace) Action(name string) (*Action, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	name, err := fullName(name, "action")
	if err != nil {
		return nil, err
	}
	types, err := w.read(name, name+"_Goal", name+"_Result", name+"_Feedback")
	if err != nil {
		return nil, err
	}
	uuid, err1 := w.message("unique_identifier_msgs/UUID")
	stamp, err2 := w.message(timeType)
	status, err3 := w.message("action_msgs/GoalStatusArray")
	cancel, err4 := w.service("action_msgs/CancelGoal")
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	a := &Action{Name: name, Goal: types[0], Result: types[1], Feedback: types[2], CancelGoal: cancel, Status: status}
	id := Field{Name: "goal_id", Message: uuid}
	a.SendGoal = serviceOf(name+"_SendGoal",
		[]Field{id, {Name: "goal", Message: a.Goal}},
		[]Field{{Name: "accepted", Kind: Bool}, {Name: "stamp", Message: stamp}})
	a.GetResult = serviceOf(name+"_GetResult", []Field{id}, []Field{{Name: "status", Kind: Int8}, {Name: "result", Message: a.Result}})
	a.FeedbackMessage = &Type{Name: name + "_FeedbackMessage", Fields: []Field{id, {Name: "feedback", Message: a.Feedback}}}
	return a, nil
}

func serviceOf(name string, request, response []Field) *Service {
	return &Service{name, &Type{Name: name + "_Request", Fields: request}, &Type{Name: name + "_Response", Fields: response}}
}

var nameSyntax = regexp.MustCompile(`^(\w+)/(?:(\w+)/)?(\w+)$`)

func fullName(name, kind string) (string, error) {
	parts := nameSyntax.FindStringSubmatch(name)
	if parts == nil || parts[2] != "" && parts[2] != kind {
		return "", fmt.Errorf("the type must have the form package/%s/Name, not %q", kind, name)
	}
	return parts[1] + "/" + kind + "/" + parts[3], nil
}

// read parses the file of a full name, whose parts are the given types.
func (w *Workspace) read(name string, parts ...string) ([]*Type, error) {
	file, err := w.find(name)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	pkg, _, _ := strings.Cut(name, "/")
	nested := func(name string) (*Type, error) {
		if !strings.Contains(name, "/") {
			name = pkg + "/" + name
		}
		return w.message(name)
	}
	return parser{file, nested}.parse(string(text), parts...)
}

// find looks in each of a package's folders, since a file is installed in one named as in its source.
func (w *Workspace) find(name string) (string, error) {
	parts := strings.Split(name, "/")
	pkg, extension, base := parts[0], "."+parts[1], parts[2]
	prefix, err := w.Prefix(pkg)
	if err != nil {
		return "", err
	}
	share := filepath.Join(prefix, "share", pkg)
	files, _ := fs.Glob(os.DirFS(share), "*/*"+extension) // the pattern is sound
	var others []string
	for _, file := range files {
		if path.Base(file) == base+extension {
			return filepath.Join(share, file), nil
		}
		others = append(others, strings.TrimSuffix(path.Base(file), extension))
	}
	return "", fmt.Errorf("%s %w: there is no %s in %s%s", name, ErrNotInstalled, base+extension, share, plain.Hint(base, slices.Values(others)))
}
