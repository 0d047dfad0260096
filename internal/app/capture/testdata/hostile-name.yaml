# Left over from refit capture:
#   Pod//a\nworkloads: \x1b[2J\u2028b: Kubernetes would refuse the fork, so the overlay will not render: metadata.name: name "a\nworkloads: \u001b[2J\u2028b" is not a valid DNS name; use up to 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end
#   Pod//a\nworkloads: \x1b[2J\u2028b: Kubernetes would refuse the fork, so the overlay will not render: spec.containers: the pod has no container; add one
apiVersion: refit/v1
kind: Overlay
add:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: "a\nworkloads: \u001b[2J\u2028b"
