package host

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// child is a runner for go-plugin. Unlike the default one, it keeps dcbn's
// standard input from the plugin, and ties the plugin's life to dcbn's.
type child struct {
	cmd *exec.Cmd
	// life ends when the process must.
	life   context.Context
	stderr tail
	stdout io.ReadCloser
	// greeting receives the first line of standard output.
	greeting chan string
	// done is closed when the process has ended and stderr is complete.
	done chan struct{}
}

func (c *child) Start(context.Context) error {
	read, write, err := os.Pipe()
	if err != nil {
		return err
	}
	defer write.Close()
	c.cmd.Stdin = nil
	c.cmd.Stdout = write
	c.cmd.Stderr = &c.stderr
	c.cmd.WaitDelay = time.Second
	confine(c.cmd)
	started := make(chan error)
	go c.run(started)
	if err := <-started; err != nil {
		read.Close()
		return err
	}
	relayed, relay := io.Pipe()
	c.stdout = relayed
	go func() {
		defer read.Close()
		lines := bufio.NewReader(read)
		line, _ := lines.ReadSlice('\n')
		c.greeting <- string(line)
		_, _ = relay.Write(line)
		relay.Close()
		_, _ = io.Copy(&c.stderr, lines)
	}()
	return nil
}

func (c *child) run(started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(c.done)
	// Nothing is written to this pipe. It closes when dcbn ends, in any way.
	_, err := c.cmd.StdinPipe()
	if err == nil {
		err = c.cmd.Start()
	}
	started <- err
	if err == nil {
		defer context.AfterFunc(c.life, func() { kill(c.cmd.Process) })()
		_ = c.cmd.Wait()
	}
}

// ended waits a while for the process to end, and reports whether it has.
func (c *child) ended(patience time.Duration) bool {
	select {
	case <-c.done:
		return true
	case <-time.After(patience):
		return false
	}
}

// Kill does nothing: the process ends with c.life, once the reason is known.
func (*child) Kill(context.Context) error { return nil }

func (c *child) Wait(context.Context) error    { <-c.done; return nil }
func (c *child) Name() string                  { return c.cmd.Path }
func (c *child) Stdout() io.ReadCloser         { return c.stdout }
func (*child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (*child) Diagnose(context.Context) string { return "" }

func (c *child) ID() string {
	if c.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(c.cmd.Process.Pid)
}

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

// tail keeps the end of what a plugin has printed.
type tail struct {
	mu   sync.Mutex
	text []byte
	// echo, unless nil, receives all of it.
	echo io.Writer
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-8<<10, 0):]
	if t.echo != nil {
		_, _ = t.echo.Write(p)
	}
	return len(p), nil
}

// quote returns the text as the end of an error message.
func (t *tail) quote() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
	if text == "" {
		return ""
	}
	return "\nits stderr:\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}
