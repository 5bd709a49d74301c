package btcpp

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

const (
	sqliteMagic     = "SQLite format 3\x00"
	sqliteHeadSize  = 100
	maxDatabaseSize = 2 << 30
)

// readDatabase reads what SqliteLogger wrote: a row in Definitions for each run, and its rows in Transitions.
func readDatabase(ctx context.Context, path, head string, before os.FileInfo) (*Log, error) {
	if before.Size() > maxDatabaseSize {
		return nil, fmt.Errorf("it is larger than %d GiB", maxDatabaseSize>>30)
	}
	db, err := openReadOnly(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	b := builder{ctx: ctx}
	runs, err := b.readDefinitions(db)
	if errors.Is(err, errDamagedDatabase) && lacksPages(head, before.Size()) {
		return nil, errCutInHead
	}
	if err != nil {
		return nil, err
	}
	log := &Log{Foreign: true}
	err = b.readTransitions(db, runs)
	if errors.Is(err, errDamagedDatabase) && (lacksPages(head, before.Size()) || hasChanged(path, before)) {
		log.Warning, err = cutShort, nil
	}
	if err != nil {
		return nil, err
	}
	log.Runs = b.close()
	return log, nil
}

// openReadOnly opens a database so that a program that still writes it is not disturbed.
// SqliteLogger does not wait for a reader's lock: it throws, and the program dies. So no
// lock is taken, unless the database has a write-ahead log, whose readers hold up nobody.
func openReadOnly(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// With writable_schema, which writes nothing here, SQLite opens a file that lacks its last pages.
	options := url.Values{"mode": {"ro"}, "immutable": {"1"}, "_pragma": {"writable_schema(1)"}}
	if ahead, err := os.Stat(path + "-wal"); err == nil && ahead.Size() > 0 {
		options.Del("immutable")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	return sql.Open("sqlite", address.String())
}

var errDamagedDatabase = errors.New("the database is damaged")

func damaged(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%w: %w", errDamagedDatabase, err)
}

// lacksPages reports whether a database is shorter than its head says.
func lacksPages(head string, size int64) bool {
	if len(head) < sqliteHeadSize {
		return true
	}
	pageSize, pages := binary.BigEndian.Uint16([]byte(head[16:])), binary.BigEndian.Uint32([]byte(head[28:]))
	return size < int64(pageSize)*int64(pages)
}

func hasChanged(path string, before os.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()))
}

func (b *builder) readDefinitions(db *sql.DB) (map[int64]*openRun, error) {
	var tables int
	const countTables = `SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('Definitions', 'Transitions')`
	if err := db.QueryRowContext(b.ctx, countTables).Scan(&tables); err != nil {
		return nil, damaged(err)
	}
	if tables < 2 {
		return nil, errors.New("the database lacks the tables Definitions and Transitions that BehaviorTree.CPP's SqliteLogger writes")
	}
	rows, err := db.QueryContext(b.ctx, `SELECT session_id, xml_tree FROM Definitions ORDER BY session_id`)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	runs, trees, nodes := map[int64]*openRun{}, map[string]*Tree{}, 0
	for rows.Next() {
		var number int64
		var xml string
		if err := rows.Scan(&number, &xml); err != nil {
			return nil, damaged(err)
		}
		if trees[xml] == nil {
			trees[xml], err = ReadTree([]byte(xml), nil)
		}
		if err != nil {
			return nil, fmt.Errorf("run %d: %w", number, err)
		}
		nodes += len(trees[xml].Program.Nodes())
		if nodes > maxNodes {
			return nil, fmt.Errorf("its runs have more than %d nodes in all", maxNodes)
		}
		runs[number] = b.begin(number, trees[xml])
	}
	if rows.Err() == nil && len(runs) == 0 {
		return nil, errors.New("the database holds no run")
	}
	return runs, damaged(rows.Err())
}

func (b *builder) readTransitions(db *sql.DB, runs map[int64]*openRun) error {
	rows, err := db.Query(`SELECT timestamp, session_id, node_uid, state FROM Transitions ORDER BY timestamp`)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	var at, number, uid, status int64
	columns := []any{&at, &number, &uid, &status}
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return damaged(err)
		}
		run := runs[number]
		if run == nil {
			return damaged(fmt.Errorf("the transition at %d is of run %d, which has no tree", at, number))
		}
		t, err := run.tree.Transition(at, uid, status)
		if err != nil {
			return damaged(fmt.Errorf("the transition at %d: %w", at, err))
		}
		if err := b.add(run, t); err != nil {
			return err
		}
	}
	return damaged(rows.Err())
}
