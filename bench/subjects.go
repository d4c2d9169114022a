package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/bench/internal/load"
	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/proxy"
)

// The subjects that figures are compared with.
const (
	direct    = "direct"
	bare      = "bare"
	mitmproxy = "mitmproxy"
	tracing   = "proxy"
	serving   = "serve"
)

// subject is a way to the upstream.
type subject struct {
	name  string
	start func(*rig, context.Context) (*instance, error)
}

// instance is a subject that is running.
type instance struct {
	// process is nil for the direct way.
	*process
	route load.Route
	// caFile is the subject's own authority, if it has one.
	caFile string
	// runs is set for wirescore, and counts what it recorded once it has stopped.
	runs func(context.Context) (tally, error)
	// close frees what the instance needs beside its process.
	close func()
}

var builtIn = []subject{
	{direct, func(*rig, context.Context) (*instance, error) { return &instance{}, nil }},
	{"nginx", (*rig).startNginx},
	{bare, (*rig).startBare},
	{tracing, func(r *rig, ctx context.Context) (*instance, error) { return r.startProxy(ctx, new(sink)) }},
	{serving, func(r *rig, ctx context.Context) (*instance, error) { return r.startServe(ctx, freeport.Address()) }},
	{mitmproxy, (*rig).startMitmproxy},
	{"litellm", (*rig).startLiteLLM},
}

func (in *instance) end() {
	if in.process != nil {
		in.kill()
	}
	if in.close != nil {
		in.close()
	}
}

func (r *rig) client(in *instance) (*load.Client, error) {
	if in.caFile == "" {
		return r.upstream.NewClient(in.route, r.authority.Pool()), nil
	}
	certificates, err := os.ReadFile(in.caFile)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificates)
	return r.upstream.NewClient(in.route, roots), err
}

// startReverse writes the command's one configuration file, if it has one, and launches it.
func startReverse(cmd *exec.Cmd, address, config string) (*instance, error) {
	if err := os.WriteFile(filepath.Join(cmd.Dir, "config.yaml"), []byte(config), 0o600); err != nil {
		return nil, err
	}
	p, err := launch(cmd, address)
	return &instance{process: p, route: load.Route{BaseURL: "https://" + address}}, err
}

func startForward(cmd *exec.Cmd, address, caFile string) (*instance, error) {
	p, err := launch(cmd, address)
	return &instance{process: p, route: load.Route{Proxy: address}, caFile: filepath.Join(cmd.Dir, caFile)}, err
}

func (r *rig) startBare(ctx context.Context) (*instance, error) {
	address := freeport.Address()
	return startReverse(r.command(ctx, filepath.Join(r.dir, "bare"), address, r.upstream.URL, r.keyPair), address, "")
}

// nginxConfig names a user, since the default may not exist. With no master process, it is not used.
const nginxConfig = `user root root; daemon off; master_process off; pid nginx.pid; error_log stderr;
events { worker_connections 8192; }
http {
  access_log off; keepalive_requests 1000000; client_body_buffer_size 512k;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  upstream model { server %[2]s; keepalive 1024; keepalive_requests 1000000; }
  server {
    listen %[1]s ssl backlog=4096; ssl_certificate %[3]s; ssl_certificate_key %[3]s;
    location / { proxy_pass https://model; proxy_http_version 1.1; proxy_set_header Connection ""; proxy_buffering off; }
  }
}`

func (r *rig) startNginx(ctx context.Context) (*instance, error) {
	path, err := r.tool("runtime/bin/nginx")
	if err != nil {
		return nil, err
	}
	address, cmd := freeport.Address(), r.command(ctx, path)
	cmd.Args = append(cmd.Args, "-e", "stderr", "-p", cmd.Dir, "-c", "config.yaml")
	return startReverse(cmd, address, fmt.Sprintf(nginxConfig, address, r.upstream.Listener.Addr(), r.keyPair))
}

func (r *rig) startMitmproxy(ctx context.Context) (*instance, error) {
	path, err := r.tool("mitmproxy/bin/mitmdump")
	if err != nil {
		return nil, err
	}
	address := freeport.Address()
	host, port, _ := net.SplitHostPort(address)
	cmd := r.command(ctx, path, "--quiet", "--listen-host", host, "--listen-port", port, "--set", "confdir=.", "--scripts", "stream.py",
		"--set", "ssl_verify_upstream_trusted_ca="+r.authority.Path())
	// Its stream_large_bodies option would also slow it on small bodies, which need no streaming.
	const streamEvents = `def responseheaders(flow):
    flow.response.stream = flow.response.headers.get("content-type", "").startswith("text/event-stream")`
	if err := os.WriteFile(filepath.Join(cmd.Dir, "stream.py"), []byte(streamEvents), 0o600); err != nil {
		return nil, err
	}
	return startForward(cmd, address, "mitmproxy-ca-cert.pem")
}

const liteLLMConfig = `model_list: [{model_name: %[1]s, litellm_params: {model: openai/%[1]s, api_base: "%[2]s/v1", api_key: none}}]
litellm_settings: {telemetry: false}`

func (r *rig) startLiteLLM(ctx context.Context) (*instance, error) {
	path, err := r.tool("litellm/bin/litellm")
	if err != nil {
		return nil, err
	}
	address := freeport.Address()
	host, port, _ := net.SplitHostPort(address)
	cmd := r.command(ctx, path, "--host", host, "--port", port, "--config", "config.yaml", "--telemetry", "False",
		"--ssl_certfile_path", r.keyPair, "--ssl_keyfile_path", r.keyPair)
	// Each of these lists would otherwise be fetched at start.
	cmd.Env = append(cmd.Env, "LITELLM_LOCAL_MODEL_COST_MAP=True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True", "LITELLM_LOCAL_BLOG_POSTS=True",
		"LITELLM_LOCAL_POLICY_TEMPLATES=True", "HF_HUB_OFFLINE=1", "LITELLM_LOG=ERROR", "LITELLM_MODE=PRODUCTION", "AIOHTTP_CONNECTOR_LIMIT=0", "AIOHTTP_CONNECTOR_LIMIT_PER_HOST=0")
	in, err := startReverse(cmd, address, fmt.Sprintf(liteLLMConfig, load.Model, r.upstream.URL))
	if err == nil {
		in.route.Translates = true
	}
	return in, err
}

// parsePeer reads "name=N,pid=P,proxy=HOST:PORT" or "name=N,pid=P,url=BASE", with an optional ca=FILE and translates=true.
func parsePeer(text string) (subject, error) {
	fields := map[string]string{}
	for field := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	route := load.Route{Proxy: fields["proxy"], BaseURL: fields["url"], Translates: fields["translates"] == "true"}
	pid, err := strconv.Atoi(fields["pid"])
	if err != nil || fields["name"] == "" || (route.Proxy == "") == (route.BaseURL == "") {
		return subject{}, errors.New("give name=, pid=, and either proxy= or url=")
	}
	address := route.Proxy
	if base, err := url.Parse(route.BaseURL); err == nil && address == "" {
		address = base.Host
	}
	if !proxy.IsLoopback(address) {
		return subject{}, errors.New("the benchmark sends its load only to loopback")
	}
	return subject{fields["name"], func(*rig, context.Context) (*instance, error) {
		return &instance{process: &process{pid: pid}, route: route, caFile: fields["ca"]}, nil
	}}, nil
}
