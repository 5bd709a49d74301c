//go:build !unix

package live

func refuseSuspension(func(string)) {}
