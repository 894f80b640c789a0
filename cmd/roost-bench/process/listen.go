package process

import (
	"context"
	"fmt"
	"net"
	"time"
)

// FreeAddress gives a port on loopback for a server to listen on.
func FreeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// AwaitListener returns once a server that was just started accepts connections.
func AwaitListener(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, fmt.Errorf("nothing listens on %s", address))
	defer cancel()
	return Poll(ctx, func() (bool, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return err == nil && conn.Close() == nil, nil
	})
}
