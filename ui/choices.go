package ui

import (
	"cmp"
	"slices"
	"strings"

	"refit/internal/text/textfmt"
	"refit/ui/internal/editing"
)

// pickAction lists every action of the panes that can be taken now, and every setting.
func (m *model) pickAction() {
	var choices []choice
	for _, b := range m.keys.in(slices.Concat(m.screen.scopes(), m.focus.scopes())...) {
		if b.whyNot(m) == "" {
			choices = append(choices, choice{b.help, b.keyNames()[0], func(m *model) { m.perform(b) }})
		}
	}
	for _, c := range m.settingChoices() {
		choices = append(choices, choice{"Set " + c.text, "", c.take})
	}
	m.pick("Actions", choices)
}

func (m *model) pickSetting() { m.pick("Add to "+m.subject().Name(), m.settingChoices()) }

// settingChoices opens each setting of the subject, and of its containers.
func (m *model) settingChoices() (choices []choice) {
	if noWorkloads(m) != "" || m.screen != workloadsScreen {
		return nil
	}
	subject := m.subject().In("")
	for _, container := range append([]string{""}, subject.Containers()...) {
		rows := subject.In(container).Rows()
		for i, row := range rows {
			if row.Container != "" || i > 0 && row.Label == rows[i-1].Label {
				continue
			}
			help, _, _ := strings.Cut(row.Help(), "\n")
			choices = append(choices, choice{row.Label + textIf(container != "", " of "+editing.ContainerLabel(container)), help, func(m *model) {
				m.settings = settingsPane{container: container}
				m.settings.Cursor = i
				m.focusOn(&m.settings)
				if column, isInGrid := editing.ColumnOf(row); isInGrid {
					m.openGrid(column)
				} else {
					m.openForm(m.subject().FormToAdd(row))
				}
			}})
		}
	}
	return choices
}

func (m *model) pickPool() {
	var choices []choice
	for _, pool := range m.shown().Pools() {
		note := textfmt.Count(len(pool.Nodes), "node")
		for _, taint := range pool.Taints {
			note += ", tainted " + taint.ToString()
		}
		choices = append(choices, choice{editing.PoolName(pool), note, func(m *model) { m.do(m.subject().PlaceOn(pool)) }})
	}
	m.pick("Place "+m.subject().In("").Name()+" on a pool", choices)
}

func noPools(m *model) string {
	if reason := cmp.Or(noNodes(m), noWorkloads(m)); reason != "" {
		return reason
	}
	return textIf(len(m.shown().Pools()) == 0, "no label tells some of these nodes from the others")
}

func (m *model) pickProfile() {
	v := m.shown()
	var choices []choice
	counts := map[string]int{}
	for _, section := range v.Overlay.Sections() {
		counts[section.Profile] += len(section.Workloads) + len(section.Objects)
	}
	for _, name := range append([]string{""}, v.Overlay.ProfileNames()...) {
		note := textfmt.Count(counts[name], "rule") + textIf(name == v.EditedProfile(), ", being edited")
		choices = append(choices, choice{cmp.Or(name, "base"), note, func(m *model) {
			if err := m.session.SwitchProfile(name); err != nil {
				m.fail(err)
			}
		}})
	}
	p := newPicker("Profiles", append(choices, choice{"new profile…", "", func(m *model) { m.openForm(v.ProfileForm()) }}))
	p.fallback = func(name string) choice {
		return choice{name, "create this profile", func(m *model) {
			edit, _, err := v.ProfileForm().Edit(editing.Answers{"name": name})
			m.do(edit, err)
		}}
	}
	m.open(p)
}
