# The request is in another unit than our limit, and larger.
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
          resources:
            requests:
              memory: 0.75Gi
