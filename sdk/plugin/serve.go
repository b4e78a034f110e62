// Package plugin serves families to dcbn from a program of their own:
//
//	func main() { plugin.Serve(myMarginal{}, vine.New(myPair{})) }
//
// Name the program dcbn-plugin-NAME, and put it in DCBN_PLUGIN_PATH.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

// Serve answers dcbn's calls until dcbn is done or gone. Each family is a
// Marginal, a Copula, a Scorer or a Filter. Nothing may be written to standard
// output before Serve is called.
func Serve(families ...sdk.Family) {
	handshake := wire.Handshake()
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fail(fmt.Errorf("this is a plugin for dcbn: put its folder in DCBN_PLUGIN_PATH, "+
			"or test it with `dcbn plugin check %s`", os.Args[0]))
	}
	s, err := newServer(families)
	if err != nil {
		fail(err)
	}
	// go-plugin sends os.Stdout and os.Stderr through gRPC, where a crash
	// loses the last lines. The first call takes them back.
	stderr := os.Stderr
	s.begin = sync.OnceFunc(func() { os.Stdout, os.Stderr = stderr, stderr })

	// The host holds standard input open, so it ends however the host does.
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	// Calls allocate whole columns and keep little, so that a small heap
	// would be collected all the time. This block is never touched.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)

	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         goplugin.PluginSet{"families": service{server: s}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.StaticStreamWindowSize(wire.Window),
				grpc.StaticConnWindowSize(wire.Window))...)
		},
	})
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// service is the server in the form that go-plugin wants.
type service struct {
	goplugin.NetRPCUnsupportedPlugin
	server *server
}

func (s service) GRPCServer(_ *goplugin.GRPCBroker, g *grpc.Server) error {
	wire.RegisterPluginServer(g, s.server)
	return nil
}

func (service) GRPCClient(context.Context, *goplugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.ErrUnsupported
}
