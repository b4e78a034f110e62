package host

import (
	"context"
	"errors"
	"io"

	"github.com/dcbn/dcbn/internal/wire"
)

// stream is a gRPC call to a plugin. The zero value is not yet open.
type stream struct {
	call   wire.Plugin_CallClient
	cancel context.CancelFunc
}

// keepStreams lets so many calls stay open, for a server in which opening one
// costs more than a small request does.
func (p *process) keepStreams(count int) {
	p.idle = make(chan *stream, count)
	for range count {
		p.idle <- &stream{}
	}
}

// exchange sends one message and receives its answer.
func (p *process) exchange(head *wire.Head, in [][]float64, room wire.Room) (*wire.Head, [][]float64, error) {
	s, kept := &stream{}, cap(p.idle) > 0
	if kept {
		s = <-p.idle
		defer func() { p.idle <- s }()
	}
	if s.call == nil {
		ctx, cancel := context.WithCancel(p.life)
		call, err := p.rpc.Call(ctx)
		if err != nil {
			cancel()
			return nil, nil, err
		}
		*s = stream{call, cancel}
	}
	head, out, err := s.exchange(head, in, room, !kept)
	if err != nil || !kept {
		s.cancel()
		*s = stream{}
	}
	return head, out, err
}

func (s *stream) exchange(head *wire.Head, in [][]float64, room wire.Room, last bool) (*wire.Head, [][]float64, error) {
	// io.EOF means that the plugin has stopped listening; Recv says why.
	if err := wire.Send(s.call.Send, head, in); err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if !last {
		return wire.Receive(s.call.Recv, room)
	}
	_ = s.call.CloseSend()
	head, out, err := wire.Receive(s.call.Recv, room)
	if err != nil {
		return nil, nil, err
	}
	if _, err = s.call.Recv(); err == nil {
		return nil, nil, wire.ErrMalformed
	} else if !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	return head, out, nil
}
