package study

import (
	"bytes"
	"cmp"
	"crypto/subtle"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/reports/internal/palette"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const maxPostBytes = 4 << 10

//go:embed page
var assets embed.FS

var pages = template.Must(template.ParseFS(assets, "page/*.html"))

// Link returns the path of a rater's page.
func Link(r runlog.Rater) string { return "/rate/" + r.Token + "/" }

// Handler serves the rating page to some raters, each at their [Link].
func (s *Study) Handler(raters []runlog.Rater) http.Handler {
	mux := http.NewServeMux()
	for _, name := range []string{"rate.css", "rate.js", "outbox.js"} {
		mux.Handle("GET /page/"+name, http.FileServerFS(assets))
	}
	mux.HandleFunc("GET /page/palette.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "palette.css", time.Time{}, strings.NewReader(palette.CSS))
	})
	posts := turns{latest: map[string]turn{}}
	mux.Handle("GET /rate/{token}/{$}", s.visited(raters, visit.welcome))
	mux.Handle("GET /rate/{token}/{question}", s.visited(raters, visit.show))
	mux.Handle("POST /rate/{token}/{question}", s.visited(raters, func(v visit) error { return posts.take(v.rater.Name, v.r, v.save) }))
	guarded := http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, maxPostBytes))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "same-origin") // A link is a secret.
		w.Header().Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}

// A visit is one request by a known rater.
type visit struct {
	study   *Study
	w       http.ResponseWriter
	r       *http.Request
	rater   runlog.Rater
	ratings runlog.Ratings
}

func (s *Study) visited(raters []runlog.Rater, serve func(visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(raters, func(rater runlog.Rater) bool {
			return subtle.ConstantTimeCompare([]byte(rater.Token), []byte(r.PathValue("token"))) == 1
		})
		id := r.PathValue("question")
		excluded, err := s.log.ExcludedRaters(r.Context(), s.experiment)
		if _, known := s.byID[id]; i < 0 || id != "" && !known || slices.Contains(excluded, raters[i].Name) {
			http.Error(w, "This address is not part of the study. Open the link that you were sent.", http.StatusNotFound)
			return
		}
		// The log is read each time, since an import may have added to it.
		ratings, readErr := s.log.Ratings(r.Context(), s.experiment)
		if err = cmp.Or(err, readErr); err == nil {
			err = serve(visit{s, w, r, raters[i], ratings})
		}
		if err != nil && r.Context().Err() == nil {
			slog.Error("serving "+raters[i].Name, "error", err)
			http.Error(w, "The server has a fault. Tell whoever sent you the link.", http.StatusInternalServerError)
		}
	}
}

// A view is all that a page shows.
type view struct {
	Rater           string
	Answered, Total int
	// Previous and Next are relative addresses, or empty.
	Previous, Next string
	Form           form
	Entries        map[string]string
	Topics         topics
}

// topics says which kinds of question the instructions have to explain.
type topics struct{ Describes, Rewrites, Ranks bool }

func topicsOf(questions []runlog.Question) (t topics) {
	for _, q := range questions {
		switch {
		case q.Kind == runlog.Rank:
			t.Ranks = true
		case q.Task == corpus.Rewrite:
			t.Rewrites = true
		default:
			t.Describes = true
		}
	}
	return t
}

// view describes the rater's queue, as seen from a question in it. From anywhere
// else, and from its end, the next question is the first that is unanswered.
func (v visit) view(id string) view {
	queue := v.study.queue(v.rater.Name, v.ratings)
	page := view{Rater: v.rater.Name, Total: len(queue), Topics: topicsOf(v.study.asked)}
	for _, q := range queue {
		if v.ratings[q.ID][v.rater.Name] != nil {
			page.Answered, page.Previous = page.Answered+1, q.ID
		} else if page.Next == "" {
			page.Next = q.ID
		}
	}
	at := slices.IndexFunc(queue, func(q runlog.Question) bool { return q.ID == id })
	switch {
	case at == 0:
		page.Previous = "."
	case at > 0:
		page.Previous = queue[at-1].ID
	}
	if at >= 0 && at+1 < len(queue) {
		page.Next = queue[at+1].ID
	}
	return page
}

func (v visit) welcome() error { return v.render("welcome.html", v.view("")) }

func (v visit) form() form { return formFor(v.rater.Name, v.study.byID[v.r.PathValue("question")]) }

func (v visit) show() error {
	f := v.form()
	page := v.view(f.ID)
	page.Form, page.Entries = f, f.entries(v.ratings[f.ID][v.rater.Name])
	return v.render("question.html", page)
}

// save answers only once the rating is on disk.
func (v visit) save() error {
	f := v.form()
	marks, err := f.marks(v.r.PostFormValue)
	if err != nil {
		http.Error(v.w, err.Error(), http.StatusBadRequest)
		return nil
	}
	// What was read before this post's turn may be out of date.
	if v.ratings, err = v.study.log.Ratings(v.r.Context(), v.study.experiment); err != nil {
		return err
	}
	if !slices.Equal(marks, v.ratings[f.ID][v.rater.Name]) {
		if err := v.study.log.SaveRatings(v.r.Context(), v.study.experiment, runlog.Ratings{f.ID: {v.rater.Name: marks}}); err != nil {
			return err
		}
		v.ratings.Set(f.ID, v.rater.Name, marks)
	}
	http.Redirect(v.w, v.r, Link(v.rater)+v.view(f.ID).Next, http.StatusSeeOther)
	return nil
}

func (v visit) render(name string, page view) error {
	var html bytes.Buffer
	if err := pages.ExecuteTemplate(&html, name, page); err != nil {
		return err
	}
	_, _ = html.WriteTo(v.w) // Only the browser can have gone away.
	return nil
}
