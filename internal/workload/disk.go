package workload

import "io"

// Disk is a writer that a test can stall.
type Disk struct {
	io.Writer
	stalled, freed chan struct{}
}

// Stall holds the write that cause brings about, and returns once that has come. No other may be under way.
func (d *Disk) Stall(cause func()) {
	d.stalled, d.freed = make(chan struct{}), make(chan struct{})
	cause()
	<-d.stalled
}

// Free ends the stall.
func (d *Disk) Free() { close(d.freed) }

func (d *Disk) Write(p []byte) (int, error) {
	if d.stalled != nil {
		select {
		case d.stalled <- struct{}{}:
			<-d.freed
		case <-d.freed:
		}
	}
	return d.Writer.Write(p)
}
