# What a chart leaves where its values are empty.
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
      nodeSelector: {} # yours go here
      tolerations: []
      securityContext: {}
      containers:
        - name: burner
          image: registry.example.com/kiln/burner:3
          resources:
            {}
