package modelcall

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/convene/convene/bot/agent"
)

const (
	maxErrorBody  = 64 << 10
	maxRetryAfter = 24 * time.Hour
)

var errRedirected = fail(agent.Invalid, "the server redirects to another address; put the final one in base_url")

// client follows no redirect, so a key goes only where the config sends it.
var client = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Do sends the SDK's request, and lets only an event stream through. Failures
// are sorted here because the SDKs lose bodies of an unexpected shape.
func (c *Call) Do(request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, unreachable(request, err)
	}
	c.heard()
	body := bufio.NewReader(listener{response.Body, c.heard})
	if response.StatusCode/100 == 2 && !isDocument(body) {
		c.accepted = true
		response.Body = struct {
			io.Reader
			io.Closer
		}{body, response.Body}
		return response, nil
	}

	defer response.Body.Close()
	document, _ := io.ReadAll(io.LimitReader(body, maxErrorBody)) // the status and a part will do
	complaint := readComplaint(document)
	switch class := response.StatusCode / 100; {
	case class == 3:
		return nil, errRedirected
	case class == 2 && !complaint.explicit:
		return nil, fail(agent.Invalid, "the server did not answer with an event stream; check base_url and api")
	case class != 2:
		complaint.status = response.StatusCode
	}
	complaint.retryAfter = retryAfter(response.Header, time.Now())
	return nil, complaint.failure()
}

func unreachable(request *http.Request, err error) error {
	if request.Context().Err() != nil {
		return err
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the wrapper quotes the URL, which may hold a secret
	}
	failure := agent.Transient
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		failure = agent.Invalid
	}
	return fail(failure, fmt.Sprintf("cannot reach %s (%v); check base_url and that the server is up", request.URL.Host, err))
}

// isDocument tells JSON or HTML from an event stream by its first character,
// since servers are careless with Content-Type.
func isDocument(body *bufio.Reader) bool {
	for {
		next, err := body.Peek(1)
		if err != nil {
			return false
		}
		if !isBlank(string(next)) {
			return strings.ContainsAny(string(next), "{[<")
		}
		_, _ = body.Discard(1) // cannot fail after Peek
	}
}

// listener reports each sign of life, keep-alives included.
type listener struct {
	body  io.Reader
	heard func()
}

func (l listener) Read(p []byte) (int, error) {
	n, err := l.body.Read(p)
	if n > 0 {
		l.heard()
	}
	return n, err
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		seconds = s
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = at.Sub(now).Seconds()
	}
	if math.IsNaN(seconds) {
		return 0
	}
	return time.Duration(min(max(seconds, 0), maxRetryAfter.Seconds()) * float64(time.Second))
}
