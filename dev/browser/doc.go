// Package browser tests the viewer's page in a real Chromium, both as btview
// serves it from a program and as "bough view" does.
package browser
