package explore

// WithWholeRows runs searches that let every child of a reactive node run.
func WithWholeRows(search func()) {
	defer func() { shortensRows = true }()
	shortensRows = false
	search()
}

// Impatiently runs searches that turn to coarse ones at once.
func Impatiently(search func()) { withPatience(1, search) }

// Briefly runs searches that soon do.
func Briefly(search func()) { withPatience(2000, search) }

// Patiently runs searches that never do.
func Patiently(search func()) { withPatience(0, search) }

func withPatience(moves int, search func()) {
	defer func(before int) { patience = before }(patience)
	patience = moves
	search()
}
