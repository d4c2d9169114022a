package accessextension

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAuthenticate(t *testing.T) {
	for _, tc := range []struct {
		token, name, value string
		admitted           bool
	}{
		{"s3", "Authorization", "Bearer s3", true},
		{"s3", "authorization", "bearer s3", true},
		{"s3", "Authorization", "Bearer s", false},
		{"s3", "Cookie", "Bearer s3", false},
		{"", "Authorization", "Bearer ", false},
	} {
		_, err := (&access{token: tc.token}).Authenticate(t.Context(), map[string][]string{tc.name: {tc.value}})
		assert.Equal(t, tc.admitted, err == nil, tc)
	}
}

func TestLocalOnly(t *testing.T) {
	for _, tc := range []struct {
		host, origin string
		status       int
	}{
		{"localhost:4318", "", 404},
		{"[::1]:4318", "", 404},
		{"127.0.0.1", "", 404},
		{"localhost:4318", "https://example.com", 403},
		{"localhost.example.com:4318", "", 403},
	} {
		request, reply := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
		request.Host = tc.host
		request.Header.Set("Origin", tc.origin)
		LocalOnly(http.NotFoundHandler()).ServeHTTP(reply, request)
		assert.Equal(t, tc.status, reply.Code, tc)
	}
}
