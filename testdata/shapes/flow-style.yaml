# Flow collections, with a trailing comma, and brackets in strings and in a comment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiln
spec:
  selector:
    matchLabels: {app: kiln}
  template:
    metadata:
      labels: {app: kiln}
    spec:
      nodeSelector: {disk: fast}  # not {disk: slow}
      tolerations: [
        {key: heat, operator: Exists},
      ]
      containers:
        - {name: burner, image: "registry.example.com/kiln/burner:3", args: ["--stages=[1,2]", "}"], resources: {limits: {cpu: 1}}}
