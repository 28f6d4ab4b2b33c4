package api

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/convene/convene/bot"
)

// The most that a request's body may hold, in bytes.
const (
	largestBody   = 4 << 20  // room for the longest text, with every byte escaped
	largestUpload = 32 << 20 // of a multipart form, from someone who has signed in
)

// contentPolicy allows no inline script or style, and nothing from another site.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Guard stands in front of the API and the console.
type Guard struct {
	bot     *bot.Bot
	hosts   []string
	origins http.CrossOriginProtection
}

// GuardOptions sets up a [Guard].
type GuardOptions struct {
	Bot   *bot.Bot
	Hosts []string // the names by which the server may be reached, besides localhost and IP addresses
}

// NewGuard returns a guard that accepts the bot's tokens.
func NewGuard(options GuardOptions) *Guard {
	g := &Guard{bot: options.Bot, hosts: []string{"localhost"}}
	for _, host := range options.Hosts {
		g.hosts = append(g.hosts, hostname(host))
	}
	return g
}

type tokenKey struct{}

// TokenFrom returns the token of a request that came through [Guard.Protect].
// It reports false if the request had none that is valid.
func TokenFrom(ctx context.Context) (bot.Token, bool) {
	token, ok := ctx.Value(tokenKey{}).(bot.Token)
	return token, ok
}

// Protect refuses foreign hosts and cross-site requests, sets the security
// headers, limits the body, and answers the links from [Guard.Link]. A request
// with no token is passed on, since static files and the sign-in page need
// none: the handler must ask [TokenFrom].
func (g *Guard) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		token, known := g.identify(r)
		limit := int64(largestBody)
		if known && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data") {
			limit = largestUpload
		}
		switch {
		case !g.serves(r.Host):
			writeProblem(w, http.StatusMisdirectedRequest, "Convene does not answer to this host name. Add it to web.hosts in the config.")
		case g.crossSite(r):
			writeProblem(w, http.StatusForbidden, "Requests from other sites are refused.")
		case r.ContentLength > limit:
			writeProblem(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("That is over the limit of %d MiB for one request.", limit>>20))
		case r.URL.Path == linkPath:
			g.followLink(w, r)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, limit)
			if known {
				r = r.WithContext(context.WithValue(r.Context(), tokenKey{}, token))
			}
			next.ServeHTTP(w, r)
		}
	})
}

// serves accepts any IP address, since another site can rebind only a name.
func (g *Guard) serves(host string) bool {
	_, err := netip.ParseAddr(hostname(host))
	return err == nil || host != "" && slices.Contains(g.hosts, hostname(host))
}

func hostname(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return strings.ToLower(strings.Trim(address, "[]"))
}

// crossSite lets another site link to a page, and do nothing else.
func (g *Guard) crossSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	foreign := site == "cross-site" || site == "same-site"
	return foreign && r.Header.Get("Sec-Fetch-Mode") != "navigate" || g.origins.Check(r) != nil
}

// identify does not fall back on the cookie after a wrong bearer token.
func (g *Guard) identify(r *http.Request) (bot.Token, bool) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.bot.Authenticate(strings.TrimSpace(secret))
	}
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return bot.Token{}, false
	}
	return g.redeem(session, cookie.Value)
}
