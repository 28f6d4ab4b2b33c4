package web

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/convene/convene/internal/document"
)

const (
	maxTitle    = 200
	maxElements = 50_000 // past which finding the main text takes too long
)

// declaration finds a page's own word on its encoding, which on real pages may
// come later than the first kilobyte that the standard allows.
var declaration = regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w.:-]+)`)

type page struct{ url, title, text string }

func readPage(address *url.URL, contentType string, body []byte) (page, error) {
	mediaType, _, _ := mime.ParseMediaType(contentType) // what is not stated is sniffed
	sniffed, _, _ := strings.Cut(http.DetectContentType(body), ";")
	if mediaType == "" || mediaType == "application/octet-stream" || sniffed == "application/pdf" {
		mediaType, contentType = sniffed, ""
	}
	isHTML := mediaType == "text/html" || mediaType == "application/xhtml+xml"

	p := page{url: address.String()}
	var err error
	if p.text, err = decode(body, contentType, isHTML); err == nil && isHTML {
		p.title, p.text, err = mainText(p.text, address)
	}
	switch p.text = strings.TrimSpace(p.text); {
	case err != nil:
		return p, fmt.Errorf("%w (%s)", err, oneLine(mediaType, maxTitle))
	case p.text == "":
		return p, errors.New("it has no text; it may need JavaScript")
	}
	return p, nil
}

// decode uses the encoding that is declared, and otherwise reads the body as a file.
func decode(body []byte, contentType string, isHTML bool) (string, error) {
	encoding, _, declared := charset.DetermineEncoding(body, contentType)
	if !declared && isHTML {
		if match := declaration.FindSubmatch(body); match != nil {
			var name string
			encoding, name = charset.Lookup(string(match[1]))
			declared = encoding != nil && !strings.HasPrefix(name, "utf-16") // in which it would not have matched
		}
	}
	if !declared || !isHTML && !strings.HasPrefix(contentType, "text/") {
		return document.Text("", body)
	}
	text, err := encoding.NewDecoder().Bytes(body)
	return strings.TrimPrefix(strings.ReplaceAll(string(text), "\x00", ""), "\ufeff"), err
}

// mainText leaves out menus and the like, unless that would leave nothing.
func mainText(markup string, address *url.URL) (title, text string, err error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return "", "", err
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = maxElements
	var main strings.Builder
	article, err := parser.ParseDocument(root, address)
	if err != nil || article.Node == nil || article.RenderText(&main) != nil || strings.TrimSpace(main.String()) == "" {
		return oneLine(article.Title(), maxTitle), allText(root), nil //nolint:nilerr // the whole page will do
	}
	return oneLine(article.Title(), maxTitle), main.String(), nil
}

func allText(root *html.Node) string {
	var words []string
	for node := range root.Descendants() {
		switch {
		case node.Type != html.TextNode:
		case node.Parent.DataAtom == atom.Script, node.Parent.DataAtom == atom.Style:
		case node.Parent.DataAtom == atom.Noscript, node.Parent.DataAtom == atom.Title:
		default:
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}
