//go:build e2e

package kafka

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/wirescore/wirescore/e2e/internal/helpdesk"
	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/internal/freeport"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	topic, group = "wirescore-spans", "wirescore"
	partitions   = 6

	sidecarToken, gatewayToken, scorerToken = "for-agents", "for-proxies", "for-operators"
)

const brokerProperties = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s
advertised.listeners=PLAINTEXT://%[1]s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%[2]s
log.dirs=%[3]s
log.cleaner.dedupe.buffer.size=4194304
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
`

// cluster is a broker and a gateway. Tests add the proxies and scorers.
type cluster struct {
	t               *testing.T
	broker, gateway string
	properties      string
	brokerProcess   *testkit.Process
	admin           *kadm.Client
	task            string
}

func startCluster(t *testing.T) *cluster {
	dir := t.TempDir()
	c := &cluster{
		t: t, broker: freeport.Address(), gateway: freeport.Address(),
		properties: filepath.Join(dir, "server.properties"), task: filepath.Join(dir, "task.yaml"),
	}
	require.NoError(t, os.WriteFile(c.task, []byte(helpdesk.Task), 0o600))
	require.NoError(t, os.WriteFile(c.properties, fmt.Appendf(nil, brokerProperties, c.broker, freeport.Address(), filepath.Join(dir, "log")), 0o600))
	format := c.java("kafka.tools.StorageTool", "format", "--cluster-id", "d2lyZXNjb3JlLXRlc3RzIQ", "--config", c.properties)
	output, err := exec.CommandContext(t.Context(), "java", format...).CombinedOutput()
	require.NoError(t, err, string(output))
	c.startBroker()

	client, err := kgo.NewClient(kgo.SeedBrokers(c.broker))
	require.NoError(t, err)
	t.Cleanup(client.Close)
	c.admin = kadm.NewClient(client)
	testkit.Eventually(t, func(collect *assert.CollectT) { assert.NoError(collect, client.Ping(t.Context())) })
	_, err = c.admin.CreateTopic(t.Context(), partitions, 1, map[string]*string{"max.message.bytes": new("20971520")}, topic)
	require.NoError(t, err)

	testkit.StartServer(t, gatewayToken, []string{"KAFKA_BROKER=" + c.broker, "OTLP_ADDRESS=" + c.gateway}, "gateway", "../../configs/kafka-gateway.yaml")
	return c
}

func (c *cluster) java(args ...string) []string {
	jars := filepath.Join(testkit.Tool(c.t, "kafka", "libs"), "*")
	return append([]string{"-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars}, args...)
}

func (c *cluster) startBroker() {
	c.brokerProcess = testkit.Start(c.t, nil, "java", c.java("kafka.Kafka", c.properties)...)
}

// proxy is a 'wirescore proxy' or 'serve', and the agent that uses it.
type proxy struct {
	*testkit.Server
	helpdesk.Agent
}

func startProxy(t *testing.T, env []string, args ...string) proxy {
	agent := helpdesk.Agent{Name: "shop", Proxy: freeport.Address(), Token: sidecarToken}
	return proxy{testkit.StartServer(t, sidecarToken, env, append(args, "--proxy", agent.Proxy)...), agent}
}

func (c *cluster) startSidecar(args ...string) proxy {
	return startProxy(c.t, []string{
		"OTEL_EXPORTER_OTLP_ENDPOINT=http://" + c.gateway, "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20" + gatewayToken,
	}, append([]string{"proxy"}, args...)...)
}

func (c *cluster) startScorer(name string) *testkit.Server {
	return testkit.StartServer(c.t, scorerToken, []string{"KAFKA_BROKER=" + c.broker, "SCORER_NAME=" + name},
		"serve", "--config", "../../configs/kafka-scorer.yaml", "--tasks", c.task, "--proxy", freeport.Address())
}

// awaitScorers returns once that many share the partitions evenly.
func (c *cluster) awaitScorers(count int) {
	testkit.Eventually(c.t, func(t *assert.CollectT) {
		groups, err := c.admin.DescribeGroups(c.t.Context(), group)
		require.NoError(t, err)
		require.Equal(t, "Stable", groups[group].State)
		require.Len(t, groups[group].Members, count)
		for _, member := range groups[group].Members {
			assigned, _ := member.Assigned.AsConsumer()
			require.Len(t, assigned.Topics, 1)
			require.Len(t, assigned.Topics[0].Partitions, partitions/count)
		}
	})
}

// counts sums each of wirescore's series over the servers, as Prometheus would.
func counts(t require.TestingT, servers ...*testkit.Server) map[string]float64 {
	sums := map[string]float64{}
	for _, server := range servers {
		for line := range strings.Lines(server.Get(t, "/metrics")) {
			if series, isOurs := strings.CutPrefix(strings.TrimSpace(line), "wirescore_"); isOurs {
				name, text, _ := strings.Cut(series, " ")
				value, err := strconv.ParseFloat(text, 64)
				require.NoError(t, err)
				sums[name] += value
			}
		}
	}
	return sums
}
