# kubectl keeps the second list, so an edit of the first would be lost.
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
      tolerations:
        - {key: heat, operator: Exists}
      containers:
        - name: burner
          image: registry.example.com/kiln/burner:3
      tolerations:
        - {key: dust, operator: Exists}
