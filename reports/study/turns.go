package study

import (
	"net/http"
	"strconv"
	"sync"
)

// turns keeps each rater's posts in the order that their page sent them. A server that
// hung finds several waiting, and an abandoned one must not undo its correction.
type turns struct {
	sync.Mutex
	latest map[string]turn // by rater
}

// A turn is a page, and a count of its posts.
type turn struct {
	page string
	post int
}

// take does the work of a post, unless a later one of its page has had its turn.
func (t *turns) take(rater string, r *http.Request, work func() error) error {
	post, _ := strconv.Atoi(r.PostFormValue("post")) // A plain form has none.
	this := turn{r.PostFormValue("page"), post}
	t.Lock()
	defer t.Unlock()
	if latest := t.latest[rater]; latest.page == this.page && latest.post > this.post {
		return nil
	}
	t.latest[rater] = this
	return work()
}
