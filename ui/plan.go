package ui

import (
	"context"

	"refit/internal/app"
	"refit/internal/app/installed"
	"refit/internal/app/report"
	"refit/internal/external/source"
	"refit/ui/internal/editing"
	"refit/ui/internal/look"
	"refit/ui/internal/views"
)

// planPane shows what applying the result would do to a cluster.
type planPane struct {
	pager look.Pager
	width int
	plan  report.Plan
	// of is the state that was planned, and context the kubeconfig's that it was planned for.
	of      editing.State
	context string
}

func (*planPane) scopes() []scope                 { return []scope{inPlan} }
func (p *planPane) scroller(*model) look.Scroller { return &p.pager }

func (p *planPane) draw(m *model, width, height int) look.Pane {
	if width != p.width {
		p.width = width
		p.pager.Show(views.Plan(p.plan, width))
	}
	body := p.pager.View(width, height)
	title := p.pager.FilterNote()
	if p.of.Overlay != m.shown().Overlay || p.of.Profile != m.shown().Profile {
		title = look.Separated(look.Spaces(2), title, caution("edited since; L plans again"))
	}
	return look.Pane{Title: title, Corner: p.pager.Position(), Body: body, HasFocus: m.hasFocus(p)}
}

// showPlan plans for the cluster of the last plan or of the nodes, and asks for one if there is neither.
func (m *model) showPlan() {
	switch {
	case m.plan.context != "":
		m.planFor(m.plan.context)
	case m.config.Cluster:
		m.planFor(m.config.Context)
	default:
		m.pickPlanContext()
	}
}

func (m *model) pickPlanContext() { m.pickContext("Plan for", (*model).planFor) }

func (m *model) planFor(name string) {
	v, target := m.shown(), installed.Target{Config: m.config.options().ClusterConfig()}
	target.Context = name
	in := v.BackgroundInput()
	m.start("Planning", func(ctx context.Context, _ source.Reader) (finished, error) {
		plan, err := app.Plan(ctx, in, target)
		return func(m *model) {
			m.plan = planPane{plan: report.Plan{Plan: plan, Verbose: true}, of: v.State, context: name}
			m.show(planScreen)
		}, err
	})
}

func (m *model) leavePlan() {
	if !m.clearFilter() {
		m.show(workloadsScreen)
	}
}
