# An edit in place would reach fan too.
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
          resources: &size
            limits:
              cpu: 300m
              memory: 100Mi
        - name: fan
          image: registry.example.com/kiln/fan:3
          resources: *size
