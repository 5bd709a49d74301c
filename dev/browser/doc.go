// Package browser tests the viewer's page in a real Chromium and Firefox, both as btview
// serves it from a program and as "bough view" does.
package browser
