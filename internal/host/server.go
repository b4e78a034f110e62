package host

import (
	"context"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

// server returns the plugin that is running already, if there is one: a program that runs dcbn can serve its own
// families. Only the environment can name it, so that no file makes dcbn open a connection.
func server() (Plugin, bool) {
	address := os.Getenv("DCBN_PLUGIN_SERVER")
	return Plugin{Name: "server", Path: address, running: true}, address != ""
}

func (p *process) attach() ([]sdk.Family, error) {
	options := append(dialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	connection, err := grpc.NewClient(p.Path, options...)
	if err != nil {
		return nil, p.errorf("cannot be reached: %w", err)
	}
	context.AfterFunc(p.life, func() { _ = connection.Close() })
	p.rpc = wire.NewPluginClient(connection)
	return p.describe()
}

func dialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithIdleTimeout(0), grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window),
	}
}
