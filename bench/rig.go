package main

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/wirescore/wirescore/bench/internal/load"
	"github.com/wirescore/wirescore/proxy/ca"
)

// rig is what all parts of the benchmark share.
type rig struct {
	options
	out      io.Writer
	dir      string
	upstream *load.Upstream
	// authority signs the certificate of the upstream and the reverse proxies, which is in keyPair with its key.
	authority *ca.Authority
	keyPair   string
}

func newRig(ctx context.Context, o options, out io.Writer) (_ *rig, err error) {
	r := &rig{options: o, out: out}
	if r.dir, err = os.MkdirTemp("", "wirescore-bench-"); err != nil {
		return nil, err
	}
	if err := errors.Join(r.build(ctx), r.startUpstream()); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *rig) close() {
	if r.upstream != nil {
		r.upstream.Close()
	}
	_ = os.RemoveAll(r.dir)
}

func (r *rig) build(ctx context.Context) error {
	const module = "github.com/wirescore/wirescore"
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", r.dir, module+"/bench/bare")
	if r.binary == "" {
		r.binary, build.Args = filepath.Join(r.dir, "wirescore"), append(build.Args, module+"/cmd/wirescore")
	}
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build, which must run in a checkout: %w: %s", err, output)
	}
	return nil
}

func (r *rig) startUpstream() (err error) {
	if r.authority, err = ca.Open(cmp.Or(r.caDir, r.dir)); err != nil {
		return err
	}
	leaf, err := r.authority.Leaf("127.0.0.1")
	if err != nil {
		return err
	}
	key, err := x509.MarshalPKCS8PrivateKey(leaf.PrivateKey)
	if err != nil {
		return err
	}
	if r.upstream, err = load.NewUpstream(r.upstreamPort, leaf); err != nil {
		return err
	}
	r.keyPair = filepath.Join(r.dir, "leaf.pem")
	return os.WriteFile(r.keyPair, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: leaf.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600)
}

// scratch makes a folder for one process. It lasts as long as the rig.
func (r *rig) scratch() string {
	dir, err := os.MkdirTemp(r.dir, "")
	if err != nil {
		panic(err) // the rig has just made its parent
	}
	return dir
}

// command runs a program that trusts the upstream, in a folder of its own.
func (r *rig) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = r.scratch()
	// A bare environment keeps the user's settings and proxies out.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "SSL_CERT_FILE=" + r.authority.Path()}
	return cmd
}

// wirescore runs wirescore with the command's folder as its data folder.
func (r *rig) wirescore(ctx context.Context, args ...string) *exec.Cmd {
	return r.command(ctx, r.binary, append([]string{"--data", "."}, args...)...)
}

// errAbsent means that a peer is not installed.
var errAbsent = errors.New("not installed; bench/setup.sh installs it")

// tool finds a program that setup.sh installed.
func (r *rig) tool(path string) (string, error) {
	path = filepath.Join(r.tools, "bench", path)
	if _, err := os.Stat(path); err != nil {
		return "", errAbsent
	}
	return path, nil
}
