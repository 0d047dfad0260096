apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: refit
spec:
  # No discover rule: it would take over any application with an overlay in its folder,
  # and refuse one that names this plugin but has an overlay of another name.
  generate:
    # Argo CD shows no warning from a plugin that succeeds, so --strict makes drift a failure.
    # It does not send the defaults that are announced below, so they are repeated here.
    command: [sh, -c]
    args:
      - >-
        exec refit render --strict
        --overlay="${PARAM_OVERLAY:-${ARGOCD_ENV_REFIT_OVERLAY:-refit.yaml}}"
        --profile="${PARAM_PROFILE:-${ARGOCD_ENV_REFIT_PROFILE:-}}"
        --locked="${PARAM_LOCKED:-${ARGOCD_ENV_REFIT_LOCKED:-false}}"
  parameters:
    static:
      - name: overlay
        title: Overlay
        tooltip: The overlay's file. Its source names the vendor's release.
        string: refit.yaml
      - name: profile
        title: Profile
        tooltip: The profile to apply after the base rules.
      - name: locked
        title: Locked
        tooltip: Fail unless the release is the one in the lock.
        itemType: boolean
        string: "false"
