# burner inherits its resources, and a merge is only one level deep.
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
        - &base
          name: fan
          image: registry.example.com/kiln/fan:3
          resources:
            limits:
              cpu: 300m
              memory: 100Mi
        - <<: *base
          name: burner
