package host

import (
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/dcbn/dcbn/sdk"
)

// Connection returns the connection to a marginal's plugin.
func Connection(family sdk.Family) *grpc.ClientConn {
	client, _ := family.(marginal).process.client.Client()
	return client.(*goplugin.GRPCClient).Conn
}

// Undeclared returns a filter as it is when its plugin declares no capability.
func Undeclared(family sdk.Family) sdk.Filter { return filter{remote: family.(filter).remote} }
