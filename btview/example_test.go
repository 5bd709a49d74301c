package btview_test

import (
	"context"
	"log"
	"net/http"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
)

// The page is at http://localhost:8080/bough/.
func Example() {
	tree, err := bough.Compile[any](bough.Repeat(bough.Forever, bough.Sleep(time.Second)))
	if err != nil {
		log.Fatal(err)
	}
	instance := tree.New(nil)
	runner := bough.NewRunner(instance)

	viewer := btview.New()
	viewer.Watch("sleeper", instance, btview.Debug(runner))
	http.Handle("/bough/", viewer)

	go runner.Run(context.Background())
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}
