package study

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/format"
)

// The columns of Mechanical Turk's results that say whether an answer was accepted.
const (
	statusColumn = "assignmentstatus"
	rejectColumn = "reject" // the requester's reason, not yet uploaded
)

// turkEmpty is what Mechanical Turk writes for a field that was left empty.
const turkEmpty = "{}"

// columnName also knows the names in Mechanical Turk's results. Those repeat the
// exported columns as inputs, which no worker has filled in.
func columnName(header string) string {
	name := strings.ReplaceAll(strings.ToLower(header), " ", "_")
	switch strings.ReplaceAll(name, "_", "") {
	case "workerid":
		return raterColumn
	case statusColumn:
		return statusColumn
	case "input." + questionColumn:
		return questionColumn
	}
	return strings.TrimPrefix(name, "answer.")
}

// allowShortRows accepts that Mechanical Turk leaves off the empty cells at a row's end:
// Approve, Reject and any answers before them.
func allowShortRows(s *format.Sheet) {
	if !slices.ContainsFunc(s.Header, func(header string) bool { return columnName(header) == statusColumn }) {
		return
	}
	for _, header := range slices.Backward(s.Header) {
		if name := strings.ToLower(header); name != "approve" && name != rejectColumn && !strings.HasPrefix(name, "answer.") {
			return
		}
		s.Optional++
	}
}

func isRejected(row map[string]string) bool {
	return strings.EqualFold(row[statusColumn], "Rejected") || row[rejectColumn] != ""
}

// isApproved is also true of a rejection that was reversed.
func isApproved(row map[string]string) bool { return strings.EqualFold(row[statusColumn], "Approved") }
