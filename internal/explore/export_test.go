package explore

// Impatiently runs searches that turn to coarse ones at once.
func Impatiently(search func()) {
	defer func(before int) { patience = before }(patience)
	patience = 1
	search()
}
