package download

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/convene/convene/bot/chat"
)

func TestFailures(t *testing.T) {
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a stranger was asked") }))
	defer stranger.Close()
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Location", stranger.URL)
		w.WriteHeader(status)
	}))
	defer host.Close()
	for address, want := range map[string]chat.Failure{
		stranger.URL: chat.Forbidden, host.URL + "/302": chat.Forbidden, host.URL + "/403": chat.Forbidden,
		host.URL + "/404": chat.Gone, host.URL + "/429": chat.Throttled, host.URL + "/503": chat.Unavailable,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"?signature=secret", nil)
		if err != nil {
			t.Fatal(err)
		}
		_, _, err = Source{Origins: []string{host.URL}}.Get(request, 10)
		if chat.FailureOf(err) != want || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v; want failure %d", address, err, want)
		}
	}
}
