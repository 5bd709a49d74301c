package btxml

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/internal/load/xmldoc"
	"github.com/bough/bough/nav2"
)

// Nav2 names the release of Nav2 that the files are written for. Without it a model of
// RoundRobin tells, by whether it has the port wrap_around.
func Nav2(release nav2.Release) Option { return func(c *config) { c.nav2 = release } }

// releaseOf returns a release whose RoundRobin is the one that a file means, or 0.
func (d *Document) releaseOf(f *file) nav2.Release {
	model := d.Model(release.RoundRobin)
	switch {
	case f.version3:
		return nav2.Humble
	case d.nav2 != 0:
		return d.nav2
	case model != nil && model.disputed:
		return 0
	case model != nil && slices.ContainsFunc(model.Ports, func(p PortModel) bool { return p.Name == release.WrapAround }):
		return nav2.Lyrical
	case model != nil, trimmed(f.xml.Root, formatAttr) == "": // Nav2's files named no format before Jazzy
		return nav2.Kilted
	}
	return 0
}

// fitRelease makes a RoundRobin of a file do what the file's release does.
func (d *Document) fitRelease(n *bough.Node, f *file) {
	if n.ID != release.RoundRobin {
		return
	}
	if release.AlwaysWraps(d.nav2) && n.Def == nav2.RoundRobin(true).Def {
		*n = *n.With(release.WrapAround, "true")
	}
	*n = *release.Settle(n, d.releaseOf(f))
}

// sinceLyrical are the nodes that no earlier release has.
var sinceLyrical = []string{"NonblockingSequence", "PersistentSequence", "PauseResumeController"}

// warnOfRelease warns of what a file uses and the named release lacks, unless a model declares it.
func (d *Document) warnOfRelease(f *file) {
	if !release.AlwaysWraps(d.nav2) {
		return
	}
	walkNodes(f.xml.Root, func(e *xmldoc.Element) {
		switch id := nodeID(e); {
		case id == release.RoundRobin && e.Has(release.WrapAround):
			f.warnings.add(f.pos(e), "in Nav2 %s, RoundRobin has no port wrap_around and always wraps around; remove the port", d.nav2)
		case slices.Contains(sinceLyrical, id) && d.Model(id) == nil:
			f.warnings.add(f.pos(e), "Nav2 %s has no %s, which came with lyrical; declare it in a TreeNodesModel if you have your own", d.nav2, id)
		}
	})
}

// keepWrapping spells out what the file's old format implied, for a release that would not assume it.
func (d *Document) keepWrapping(root *xmldoc.Element) {
	isOld := d.file.version3 || trimmed(d.file.xml.Root, formatAttr) == ""
	if !isOld || release.AlwaysWraps(d.nav2) || !release.AlwaysWraps(d.releaseOf(d.file)) {
		return
	}
	walkNodes(root, func(e *xmldoc.Element) {
		if nodeID(e) == release.RoundRobin && !e.Has(release.WrapAround) {
			e.Set(release.WrapAround, "true")
		}
	})
}
