package btcpp_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/btcpp"
)

const delivery = "../../examples/logs/delivery.btlog"

func open(t testing.TB, path string) *btcpp.Log {
	t.Helper()
	log, err := btcpp.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func contentOf(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// fileOf has a name that is awkward in the address of a database.
func fileOf(t testing.TB, parts ...[]byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a #1%20.log")
	if err := os.WriteFile(path, slices.Concat(parts...), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// database opens a copy of a real one, and runs some statements in it.
func database(t testing.TB, statements string) (path string, db *sql.DB) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "robot.db3")
	os.WriteFile(path, contentOf(t, "testdata/runs.db3"), 0o644)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(statements); err != nil {
		t.Fatal(err)
	}
	return path, db
}

// headSize returns where the transitions of a .btlog file begin.
func headSize(btlog []byte) int { return 23 + int(binary.LittleEndian.Uint32(btlog[19:])) + 8 }

func lastStatuses(log *btcpp.Log) (statuses []bough.Status) {
	for _, run := range log.Runs {
		statuses = append(statuses, run.Recording.Frame(run.Recording.Range().To).Trace.Status)
	}
	return statuses
}

func TestEachCallOfASubtreeHasItsOwnNodesAndName(t *testing.T) {
	var paths []string
	for _, n := range open(t, delivery).Runs[0].Program.Nodes() {
		if n.Label() == "Drive" || n.Node.IsCondition() {
			paths = append(paths, strings.TrimPrefix(n.Path(), "ReactiveFallback/"))
		}
	}
	if want := []string{"Yield/IsBlocked", "Deliver/Outward/Timeout/Drive", "Deliver/GoTo/Timeout/Drive"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}

func TestADatabaseGivesEachRunWithItsTree(t *testing.T) {
	path := fileOf(t, contentOf(t, "testdata/runs.db3"))
	log := open(t, path)
	if got, want := lastStatuses(log), []bough.Status{bough.Success, bough.Failure, bough.Failure}; !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	if root := log.Runs[2].Program.Root().ID; root != "Sequence" || log.Warning != "" {
		t.Errorf("the last tree is a %s, and the warning %q", root, log.Warning)
	}
	beside, _ := os.ReadDir(filepath.Dir(path))
	if len(beside) != 1 || !bytes.Equal(contentOf(t, path), contentOf(t, "testdata/runs.db3")) {
		t.Error("reading wrote something")
	}
}

// A reader that took a lock would be refused here, and would itself make the robot's next write fail.
func TestADatabaseIsReadWithoutALock(t *testing.T) {
	path, _ := database(t, "BEGIN EXCLUSIVE")
	if runs := open(t, path).Runs; len(runs) != 3 {
		t.Errorf("%d runs", len(runs))
	}
}

func TestWhatWaitsInAWriteAheadLogIsRead(t *testing.T) {
	path, _ := database(t, "PRAGMA journal_mode = WAL; INSERT INTO Definitions SELECT 4, date, xml_tree FROM Definitions LIMIT 1")
	if runs := open(t, path).Runs; len(runs) != 4 {
		t.Errorf("%d runs", len(runs))
	}
}

func TestALogThatWasCutIsReadAsFarAsItGoes(t *testing.T) {
	btlog := contentOf(t, delivery)
	whole, _ := story(open(t, delivery).Runs[0].Recording)
	path := fileOf(t)
	for end := headSize(btlog); end < len(btlog); end += 7 {
		os.WriteFile(path, btlog[:end], 0o644)
		log := open(t, path)
		reasons, _ := story(log.Runs[0].Recording)
		reasons = slices.DeleteFunc(reasons, func(text string) bool { return strings.HasSuffix(text, "the log does not say why") })
		if !slices.Equal(reasons, whole[:len(reasons)]) {
			t.Fatalf("cut at %d: %q", end, reasons)
		}
		if isTorn := (end-headSize(btlog))%btcpp.PackedSize != 0; isTorn != (log.Warning != "") {
			t.Fatalf("cut at %d: the warning is %q", end, log.Warning)
		}
	}
	db3 := contentOf(t, "testdata/version4.6.db3")
	for name, path := range map[string]string{
		"zeros after a loss of power": fileOf(t, btlog[:len(btlog)-200], make([]byte, 4096)),
		"a database":                  fileOf(t, db3[:len(db3)-4096]),
	} {
		log := open(t, path)
		if reasons, _ := story(log.Runs[0].Recording); log.Warning == "" || len(reasons) != 2 {
			t.Errorf("%s: %q, with the warning %q", name, reasons, log.Warning)
		}
	}
}

func TestRefusals(t *testing.T) {
	btlog := contentOf(t, delivery)
	head := btlog[:headSize(btlog)]
	edited := func(old, new string) string { return fileOf(t, bytes.Replace(btlog, []byte(old), []byte(new), 1)) }
	altered := func(statements string) string {
		path, _ := database(t, statements)
		return path
	}
	grown := func(content []byte) string {
		path := fileOf(t, content)
		os.Truncate(path, 3<<30)
		return path
	}
	db3 := contentOf(t, "testdata/runs.db3")
	for want, path := range map[string]string{
		"not a log":                        fileOf(t, []byte("<root/>")),
		"it ends before its tree does":     fileOf(t, btlog[:300]),
		"its format has version 2":         edited("Logger2\x01", "Logger2\x02"),
		"its tree is larger than 16 MiB":   fileOf(t, btlog[:19], []byte{0, 0, 0, 0x7f}),
		"of its tree: found </Sequence>":   edited("<Sequence ", "<Sequenze "),
		"two nodes have the _uid 1":        edited(`_uid="2"`, `_uid="1"`),
		"<ReactiveSequence> needs a _uid":  edited(`_uid="2"`, `_uid="x"`),
		`no tree for the call "Outwarb"`:   edited(`_fullpath="Outward"`, `_fullpath="Outwarb"`),
		"no node with _uid 99":             fileOf(t, head, []byte{0, 0, 0, 0, 0, 0, 99, 0, 1}),
		"7 is no status":                   fileOf(t, head, []byte{0, 0, 0, 0, 0, 0, 1, 0, 7}),
		"no node with _uid 0":              fileOf(t, head, make([]byte, 90), btlog[len(head):]),
		"more than 50 million transitions": grown(btlog),
		"larger than 2 GiB":                grown(db3),
		"the database is damaged":          fileOf(t, db3[:4096], bytes.Repeat([]byte{0xff}, 4096), db3[8192:]),
		": it ends before its tree":        fileOf(t, db3[:4096+100]),
		"lacks the tables":                 altered("DROP TABLE Transitions; CREATE VIEW Transitions AS SELECT 1"),
		"holds no run":                     altered("DELETE FROM Definitions"),
		"run 2: line 1 of its tree":        altered("UPDATE Definitions SET xml_tree = 'no' WHERE session_id = 2"),
		"of run 3, which has no tree":      altered("DELETE FROM Definitions WHERE session_id = 3"),
	} {
		if _, err := btcpp.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkOpen opens a million transitions: those of a real run, over and over.
func BenchmarkOpen(b *testing.B) {
	const transitions, apart = 1_000_000, 10_000_000
	b.Run("btlog", func(b *testing.B) {
		real := contentOf(b, delivery)
		data, run := slices.Clone(real[:headSize(real)]), real[headSize(real):]
		for i := range transitions {
			round, packed := i*btcpp.PackedSize/len(run), run[i*btcpp.PackedSize%len(run):]
			data = append(binary.LittleEndian.AppendUint64(data, binary.LittleEndian.Uint64(packed)+uint64(round*apart)), packed[8])
		}
		path := fileOf(b, data)
		for b.Loop() {
			open(b, path)
		}
	})
	b.Run("db3", func(b *testing.B) {
		path, _ := database(b, fmt.Sprintf(`DELETE FROM Transitions WHERE session_id > 1;
			WITH RECURSIVE rounds(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rounds WHERE n < %d / (SELECT count(*) FROM Transitions))
			INSERT INTO Transitions SELECT timestamp + n * %d, session_id, node_uid, duration, state, extra_data
			FROM rounds CROSS JOIN Transitions`, transitions, apart))
		for b.Loop() {
			open(b, path)
		}
	})
}
