package live

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/view/viewer"
)

// liveView is the viewer of --view, which shows a console's latest run.
type liveView struct {
	viewer  *btview.Viewer
	server  *http.Server
	unwatch func()
}

// addView starts the viewer, if it is asked for and has not been started, and has it show the run.
func (c *Console) addView(config *bridge.Config) error {
	addr := c.cmd.Flag("view").Value.String()
	if addr == "" {
		return nil
	}
	if c.view == nil {
		if err := c.serveView(addr); err != nil {
			return fmt.Errorf("--view: %w", err)
		}
	}
	mayOperate := c.cmd.Flag("operate").Value.String() == "true"
	config.Operated = mayOperate
	config.Watch = func(m *bough.Instance, operator bridge.Operator) {
		options := []btview.WatchOption{btview.Debug(operator)}
		if mayOperate {
			options = append(options, btview.Operate(btview.Controls{Write: operator.Write, Cancel: operator.Cancel, Reload: operator.Reload}))
		}
		c.view.unwatch()
		c.view.unwatch = c.view.viewer.Watch("run", m, options...)
	}
	return nil
}

func (c *Console) serveView(addr string) error {
	token, err := viewToken()
	if err != nil {
		return err
	}
	listener, access, err := viewer.Listen(addr)
	if err != nil {
		return err
	}
	var options []btview.Option
	if access.Remote {
		c.Note("warning: the viewer is not encrypted: whoever can watch the network can learn its token, and act on the run")
		options = append(options, btview.AllowRemote(access.Hosts...))
	}
	view := &liveView{viewer: btview.New(options...), unwatch: func() {}}
	view.server = &http.Server{Handler: behindToken(token, view.viewer), ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(c.stderr, "", 0)}
	go view.server.Serve(listener) // the run goes on even if its viewer fails
	c.view = view
	c.Note("viewer: " + viewer.PageAddress(listener) + token + "/")
	return nil
}

// close gives the answer to a call that ended the run a moment to get out.
func (v *liveView) close() {
	if v == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if err := v.server.Shutdown(ctx); err != nil {
		v.server.Close()
	}
}
