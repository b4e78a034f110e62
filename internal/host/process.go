package host

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

var errClosed = errors.New("the plugins have been closed")

// process is a running plugin.
type process struct {
	Plugin
	child
	// end stops the process. Its first cause is what all calls then return.
	end      context.CancelCauseFunc
	timeout  time.Duration
	checksum func() (string, error)

	// starting is held while the fields after it are set.
	starting sync.Mutex
	client   *goplugin.Client
	rpc      wire.PluginClient
	// idle holds the streams that the plugin keeps open, while they are not in use.
	idle chan *stream

	handles atomic.Uint64
}

// timeout returns the time allowed for a start or a small call.
func timeout() (time.Duration, error) {
	text := os.Getenv("DCBN_PLUGIN_TIMEOUT")
	if text == "" {
		return 30 * time.Second, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("DCBN_PLUGIN_TIMEOUT is %q; set it to a duration such as 90s or 10m", text)
	}
	return limit, nil
}

func newProcess(plugin Plugin, timeout time.Duration) *process {
	p := &process{Plugin: plugin, timeout: timeout}
	p.greeting, p.done = make(chan string, 1), make(chan struct{})
	p.life, p.end = context.WithCancelCause(context.Background())
	if os.Getenv("DCBN_PLUGIN_LOG") != "" {
		p.stderr.echo = os.Stderr
	}
	p.checksum = sync.OnceValues(func() (string, error) {
		if p.running {
			return rand.Text(), nil // its code is unknown, so no stored result may pass for its own
		}
		return checksum(p.Path)
	})
	return p
}

func checksum(path string) (string, error) {
	path, err := program(path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// errorf names the plugin, and appends what it has printed.
func (p *process) errorf(format string, args ...any) error {
	return fmt.Errorf("plugin %q (%s) %w%s", p.Plugin.Name, p.Path, fmt.Errorf(format, args...), p.stderr.quote())
}

// abort stops the process, and returns the first reason that there was to.
func (p *process) abort(format string, args ...any) error {
	p.end(p.errorf(format, args...))
	return context.Cause(p.life)
}

func (p *process) start() ([]sdk.Family, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.life.Err() != nil {
		return nil, errClosed
	}
	if p.running {
		return p.attach()
	}
	path, err := program(p.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, p.errorf("is missing; build it, or correct the path")
	case err != nil:
		return nil, p.errorf("is not a program that can be run: %w", errors.Unwrap(err))
	}
	if p.SHA256 != "" {
		if sum, err := p.checksum(); err != nil {
			return nil, p.errorf("cannot be read: %w", err)
		} else if !strings.EqualFold(sum, p.SHA256) {
			return nil, p.errorf("has the SHA-256 %s, not the pinned %s; restore the program, or change sha256", sum, p.SHA256)
		}
	}

	var socketDir string
	// Once there is a connection the socket needs no name, and a killed host
	// then leaves none behind.
	defer func() { _ = os.RemoveAll(socketDir) }()
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  wire.Handshake(),
		Plugins:          goplugin.PluginSet{},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		StartTimeout:     p.timeout,
		Logger:           hclog.NewNullLogger(),
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: shortTempDir()},
		GRPCDialOptions:  dialOptions(),
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir, p.cmd = dir, exec.Command(path)
			p.cmd.Env = append(template.Env, "GOMAXPROCS="+strconv.Itoa(runtime.GOMAXPROCS(0)))
			return &p.child, nil
		},
	})
	if _, err := p.client.Start(); err != nil {
		return nil, p.failedStart(err)
	}
	watchdog := p.watch("the connection", p.timeout)
	connection, err := p.client.Client()
	watchdog.Stop()
	if err != nil {
		return nil, p.abort("cannot be reached: %w", err)
	}
	p.rpc = wire.NewPluginClient(connection.(*goplugin.GRPCClient).Conn)
	return p.describe()
}

// shortTempDir leaves room for a socket, whose path may have about 100 bytes.
func shortTempDir() string {
	if dir := os.TempDir(); len(dir) <= 60 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}

// failedStart explains why there was no handshake.
func (p *process) failedStart(err error) error {
	if p.cmd == nil || p.cmd.Process == nil {
		return p.abort("cannot be started: %w", err)
	}
	// Its last words may still be on their way.
	ended := p.ended(200 * time.Millisecond)
	var line string
	select {
	case line = <-p.greeting:
	default:
	}
	switch fields := strings.Split(line, "|"); {
	case line == "" && ended:
		return p.abort("ended before the handshake (%v)", p.cmd.ProcessState)
	case line == "":
		return p.abort("gave no handshake within %v; if it is only slow, raise DCBN_PLUGIN_TIMEOUT", p.timeout)
	case len(fields) < 4 || fields[0] != strconv.Itoa(goplugin.CoreProtocolVersion):
		return p.abort("printed %.200q before the handshake; it must print to stderr instead", strings.TrimSpace(line))
	case fields[1] != strconv.Itoa(wire.Version):
		return p.abort("speaks version %s of the protocol, and this dcbn speaks version %d; rebuild it with this dcbn's SDK",
			fields[1], wire.Version)
	}
	return p.abort("gave a bad handshake: %w", err)
}

// watch stops the process unless the timer is stopped in time.
func (p *process) watch(what any, limit time.Duration) *time.Timer {
	return time.AfterFunc(limit, func() {
		_ = p.abort("did not answer %v within %v; if it is only slow, raise DCBN_PLUGIN_TIMEOUT",
			what, limit.Round(p.timeout/10))
	})
}

// close kills the process outright: a family holds nothing worth saving.
func (p *process) close() {
	p.end(errClosed)
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.client != nil {
		p.client.Kill()
	}
}
