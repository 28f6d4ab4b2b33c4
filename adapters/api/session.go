package api

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/convene/convene/bot"
)

const (
	cookieName = "convene_session"
	linkPath   = "/welcome"
)

// pass is a sort of signed note that stands for a token for a while. The secret
// itself thus stays out of cookies, links and logs, any replica can check a
// pass, and changing the secret ends them all.
type pass struct {
	name string
	life time.Duration
}

var (
	session = pass{"session", 30 * 24 * time.Hour}
	link    = pass{"link", time.Hour}
)

func (p pass) issue(token bot.Token) string { return p.sign(token, time.Now().Add(p.life).Unix()) }

func (p pass) sign(token bot.Token, expiry int64) string {
	encode := base64.RawURLEncoding.EncodeToString
	claim := fmt.Sprintf("%s.%d", encode([]byte(token.Name)), expiry)
	mac := hmac.New(sha256.New, []byte(token.Secret))
	mac.Write([]byte(p.name + " " + claim))
	return claim + "." + encode(mac.Sum(nil))
}

func (g *Guard) redeem(p pass, signed string) (bot.Token, bool) {
	encoded, rest, _ := strings.Cut(signed, ".")
	until, _, _ := strings.Cut(rest, ".")
	// Whatever a malformed part decodes to, it fails the comparison below.
	name, _ := base64.RawURLEncoding.DecodeString(encoded)
	expiry, _ := strconv.ParseInt(until, 10, 64)
	token, known := g.bot.TokenNamed(string(name))
	if !known || time.Now().Unix() > expiry || !hmac.Equal([]byte(signed), []byte(p.sign(token, expiry))) {
		return bot.Token{}, false
	}
	return token, true
}

// SignIn gives the browser a session, and reports false if the secret is no token's.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, secret string) bool {
	token, known := g.bot.Authenticate(strings.TrimSpace(secret))
	if known {
		setSession(w, r, session.issue(token), session.life)
	}
	return known
}

// SignOut takes the browser's session away.
func (*Guard) SignOut(w http.ResponseWriter, r *http.Request) { setSession(w, r, "", -time.Second) }

// Link returns a path that, for an hour, signs a browser in and leads to "/".
func (*Guard) Link(token bot.Token) string { return linkPath + "?pass=" + link.issue(token) }

// followLink leads to "/" even if the link has lapsed, where the console asks for a token.
func (g *Guard) followLink(w http.ResponseWriter, r *http.Request) {
	if token, valid := g.redeem(link, r.URL.Query().Get("pass")); valid {
		setSession(w, r, session.issue(token), session.life)
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func setSession(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
