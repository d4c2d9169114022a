package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	startLimit = 2 * time.Minute
	stopLimit  = time.Minute
)

// process is a program under measurement.
type process struct {
	pid int
	// cmd is nil for one that the benchmark did not start.
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// usage is what a process has used so far, and its resident memory in bytes.
type usage struct {
	cpu            time.Duration
	resident, peak uint64
}

func (p *process) usage() (usage, error) {
	proc, err := procfs.NewProc(p.pid)
	if err != nil {
		return usage{}, err
	}
	stat, statErr := proc.Stat()
	status, statusErr := proc.NewStatus()
	return usage{time.Duration(stat.CPUTime() * float64(time.Second)), status.VmRSS, status.VmHWM}, errors.Join(statErr, statusErr)
}

// launch returns once the command listens at address.
func launch(cmd *exec.Cmd, address string) (*process, error) {
	log, err := os.Create(filepath.Join(cmd.Dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{pid: cmd.Process.Pid, cmd: cmd, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // stop reads the outcome
		close(p.exited)
	}()
	for limit := time.After(startLimit); ; {
		if conn, err := net.Dial("tcp", address); err == nil {
			return p, conn.Close()
		}
		select {
		case <-p.exited:
			return nil, p.failure("exited")
		case <-limit:
			p.kill()
			return nil, p.failure("did not listen")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *process) failure(what string) error {
	const tail = 1000
	log, _ := os.ReadFile(p.log)
	return fmt.Errorf("%s %s: %s", filepath.Base(p.cmd.Path), what, log[max(len(log)-tail, 0):])
}

// stop lets the process finish its work, and returns all that it used.
func (p *process) stop() (total usage, err error) {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return total, p.failure("stopped by itself")
	}
	for limit := time.After(stopLimit); ; {
		// The peak that wait(2) reports starts at the parent's, so it is no use.
		now, _ := p.usage()
		total.peak = max(total.peak, now.peak)
		select {
		case <-p.exited:
			if state := p.cmd.ProcessState; state.Success() {
				total.cpu = state.UserTime() + state.SystemTime()
				return total, nil
			}
			return total, p.failure("failed")
		case <-limit:
			return total, p.failure("did not stop")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (p *process) kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it may have exited
		<-p.exited
	}
}
