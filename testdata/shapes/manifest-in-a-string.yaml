# The ConfigMap holds what looks like documents, and like a template.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kiln-examples
data:
  example.yaml: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kiln
    spec: {{ .Spec }}
    ...
---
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
      containers:
        - name: burner
          image: registry.example.com/kiln/burner:3
