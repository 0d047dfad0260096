# Left over from refit capture:
#   Pod//a\nworkloads: \x1b[2J\u2028b: the fork adds it, which an overlay cannot; save it in a file of its own, and apply that too
apiVersion: refit/v1
kind: Overlay
