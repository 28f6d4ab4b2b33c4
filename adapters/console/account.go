package console

import (
	"net/http"
	"net/url"
	"strings"
)

const preferencePrefix = "convene_"

func (v *visit) askForToken(next string, refused bool) {
	status := http.StatusUnauthorized
	if next == "/" && !refused && v.r.Header.Get(seenHeader) == "" {
		status = http.StatusOK // the front door is for anyone, and shows nothing but the form
	}
	v.token.Name = ""
	v.show(status, page{Title: v.language.say("sign_in.title"), template: "sign-in", data: struct {
		Next    string
		Refused bool
	}{next, refused}})
}

func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	if c.Guard.SignIn(w, r, r.PostFormValue("token")) {
		goBack(w, r)
	} else {
		c.visit(w, r).askForToken(r.PostFormValue("next"), true)
	}
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) {
	c.Guard.SignOut(w, r)
	w.Header().Set("Clear-Site-Data", `"storage"`) // unsent drafts
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func setPreferences(w http.ResponseWriter, r *http.Request) {
	const year = 365 * 24 * 60 * 60
	for _, name := range []string{"language", "theme"} {
		if value := r.PostFormValue(name); value != "" {
			http.SetCookie(w, &http.Cookie{
				Name: preferencePrefix + name, Value: url.QueryEscape(value), Path: "/", MaxAge: year, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
	}
	goBack(w, r)
}

func preference(r *http.Request, name string) string {
	if cookie, err := r.Cookie(preferencePrefix + name); err == nil {
		return cookie.Value
	}
	return ""
}

// goBack leads to the page that a form names, if that is on this site.
func goBack(w http.ResponseWriter, r *http.Request) {
	next := "/"
	if to, err := url.Parse(r.PostFormValue("next")); err == nil {
		next = (&url.URL{Path: "/" + strings.TrimLeft(to.Path, `/\`), RawQuery: to.RawQuery}).RequestURI()
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}
