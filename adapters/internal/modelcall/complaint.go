package modelcall

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/convene/convene/bot/agent"
)

// complaint is a provider's account of a failure.
type complaint struct {
	status     int    // 0 if unknown, as inside a stream
	codes      string // every code and type that it gave
	message    string
	explicit   bool // the body had an "error" field
	retryAfter time.Duration
}

// Reported sorts an error that arrived as an event of a stream.
func Reported(event string) error { return readComplaint([]byte(event)).failure() }

func readComplaint(body []byte) complaint {
	var c complaint
	var document any
	if json.Unmarshal(body, &document) == nil {
		c.read(document)
	} else if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") {
		c.message = text // a proxy's HTML says no more than its status does
	}
	return c
}

// read takes what it can from any shape: servers nest the error or do not,
// wrap it in an array, give it as a bare string, and use numbers for codes.
func (c *complaint) read(value any) {
	switch value := value.(type) {
	case string:
		c.message = cmp.Or(c.message, value)
	case []any:
		for _, item := range value {
			c.read(item)
		}
	case map[string]any:
		for _, key := range []string{"code", "type", "error_code"} {
			code := scalar(value[key])
			c.codes += " " + code
			if status, err := strconv.Atoi(code); err == nil && status >= 400 && status < 600 {
				c.status = status
			}
		}
		c.explicit = c.explicit || value["error"] != nil
		for _, key := range []string{"message", "msg", "error", "detail", "details"} {
			c.read(value[key])
		}
	}
}

func scalar(value any) string {
	switch value.(type) {
	case string, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// signs are tried before the status, which misleads: an empty account comes as
// a 429 or a 400, and an overflow has come as a 500.
var signs = []struct {
	pattern *regexp.Regexp
	failure agent.Failure
}{
	{regexp.MustCompile(`(?i)insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|billing_error|credit balance is too low|specified .*usage limits`), agent.OutOfCredit},
	{regexp.MustCompile(`(?i)context_length_exceeded|exceed_context_size|request_too_large|exceeds? (the )?(available )?context (window|size|limit)|maximum context length|prompt is too long|input token count.*exceeds`), agent.Overflow},
	{regexp.MustCompile(`rate_limit_(exceeded|error)|slow_down`), agent.RateLimited},
	{regexp.MustCompile(`content_filter|content_policy_violation|invalid_prompt`), agent.Declined},
}

var requestAtFault = regexp.MustCompile(`invalid_request_error|authentication_error|permission_error|not_found`)

func (c complaint) class() agent.Failure {
	for _, sign := range signs {
		if sign.pattern.MatchString(c.codes + " " + c.message) {
			return sign.failure
		}
	}
	switch c.status {
	case http.StatusTooManyRequests:
		return agent.RateLimited
	case http.StatusPaymentRequired:
		if c.retryAfter > 0 {
			return agent.RateLimited
		}
		return agent.OutOfCredit
	case http.StatusRequestEntityTooLarge:
		return agent.Overflow
	case http.StatusRequestTimeout, http.StatusConflict:
		return agent.Transient
	}
	if c.status/100 == 4 || c.status == 0 && requestAtFault.MatchString(c.codes) {
		return agent.Invalid
	}
	return agent.Transient
}

func (c complaint) failure() error {
	class := c.class()
	message := c.summary(class)
	if c.status != 0 {
		message += fmt.Sprintf(" (HTTP %d)", c.status)
	}
	if c.message != "" {
		message += ": " + c.message
	}
	return &agent.Error{Failure: class, RetryAfter: c.retryAfter, Message: message}
}

func (c complaint) summary(class agent.Failure) string {
	switch {
	case class == agent.RateLimited:
		return "the provider is limiting requests"
	case class == agent.OutOfCredit:
		return "the account is out of credit or over its spending limit"
	case class == agent.Overflow:
		return "the conversation does not fit the model's context"
	case class == agent.Declined:
		return "a content filter refused the request"
	case class == agent.Transient:
		return "the provider failed"
	case c.status == http.StatusUnauthorized || c.status == http.StatusForbidden:
		return "access was refused; check api_key"
	case c.status == http.StatusNotFound:
		return "not found; check model, base_url and api"
	}
	return "the provider rejected the request"
}
