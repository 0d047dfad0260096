# Keys that hold only comments, and settings that are commented out.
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
      nodeSelector:
        # disk: fast

      # tolerations:
      #   - operator: Exists
      containers:
        - name: burner
          image: registry.example.com/kiln/burner:3
          resources:
          #   limits:
          #     memory: 1Gi
