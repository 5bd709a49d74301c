package live

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"
)

// tokenVariable is no flag, since every user of a machine can read a command line.
const tokenVariable = "BOUGH_VIEW_TOKEN"

var goodToken = regexp.MustCompile(`^[A-Za-z0-9_-]{16,200}$`)

// viewToken returns the secret with which the paths of a run's viewer begin.
func viewToken() (string, error) {
	token := cmp.Or(os.Getenv(tokenVariable), rand.Text())
	if !goodToken.MatchString(token) {
		return "", errors.New(tokenVariable + " must be 16 to 200 letters, digits, hyphens or underscores")
	}
	return token, nil
}

// behindToken refuses the requests whose path does not begin with the token.
func behindToken(token string, page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			http.Error(w, "this address lacks the run's token: use the one that bough printed as the run began", http.StatusForbidden)
			return
		}
		page.ServeHTTP(w, r)
	})
}
