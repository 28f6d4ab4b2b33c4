package main

import (
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheOperatorsTokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	t.Parallel()
	h := newHome(t).configure("web: {listen: '127.0.0.1:0', hosts: [one.example, two.example]}")
	server := h.start("")
	link := server.logs(`(http://\S+)\n`)
	base, _, _ := strings.Cut(link, "/welcome")
	jar, err := cookiejar.New(nil)
	check(t, err)
	get := func(client *http.Client, address, host, token string) int {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		check(t, err)
		if request.Host = host; token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := client.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		return response.StatusCode
	}
	file := filepath.Join(h.dir, "convene.db-token")
	written, err := os.ReadFile(file)
	check(t, err)
	token, browser, script := strings.TrimSpace(string(written)), &http.Client{Jar: jar}, &http.Client{}
	get(browser, link, "", "")
	for _, c := range []struct {
		client            *http.Client
		path, host, token string
		want              int
	}{
		{browser, "/api/v1/runs", "", "", http.StatusOK},
		{script, "/api/v1/runs", "", "", http.StatusUnauthorized},
		{script, "/api/v1/runs", "two.example", token, http.StatusOK},
		{script, "/api/v1/runs", "three.example", token, http.StatusMisdirectedRequest},
		{script, "/healthz", "three.example", "", http.StatusOK},
		{script, "/mcp", "", token, http.StatusForbidden},
	} {
		if got := get(c.client, base+c.path, c.host, c.token); got != c.want {
			t.Errorf("%s at %q: got %d, want %d", c.path, c.host, got, c.want)
		}
	}
	server.terminate()
	lacks(t, server.Log()+server.stdout.String(), token)

	server = h.start("")
	if got := get(script, "http://"+server.logs(`msg=serving web=(\S+) `)+"/api/v1/runs", "", token); got != http.StatusOK {
		t.Errorf("after a restart, the token gets %d", got)
	}
	server.terminate()

	check(t, os.Chmod(file, 0o644))
	has(t, h.fails(), "others can read", "chmod 600")
}
