package traffic

import (
	"encoding/base64"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIdentityInRecordedHeaders(t *testing.T) {
	connect := http.Header{"Proxy-Authorization": {"basic " + base64.StdEncoding.EncodeToString([]byte("run=r1,agent=a%20b:x"))}}
	request := http.Header{"X-Wirescore-Run": {"r2"}, "X-Wirescore-Task": {"t"}}
	assert.Equal(t, Identity{Run: "r2", Agent: "a b", Task: "t"}, IdentityIn(connect, nil, request))
	assert.Len(t, request, 2)
	assert.Zero(t, IdentityIn(http.Header{"Proxy-Authorization": {"Basic ???"}}))
}
