# A chart's template, which happens to parse as YAML.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiln
spec:
  replicas: {{ .Values.burners }}
  selector:
    matchLabels: {app: kiln}
  template:
    metadata:
      labels: {app: kiln}
    spec:
      containers:
        - name: burner
          image: registry.example.com/kiln/burner:3
