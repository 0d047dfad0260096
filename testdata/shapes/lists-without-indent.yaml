# The dashes stand under their key, a toleration shares its key with ours, and the name comes last.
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
      - key: reserved
        value: firing
        effect: NoSchedule
      nodeSelector:
        disk: fast
      containers:
      - image: registry.example.com/kiln/burner:3
        resources:
          limits:
            memory: 100Mi   # measured on a cold start
        name: burner
