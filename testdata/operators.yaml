# A made-up monitoring release: an operator, and a custom resource from which it makes pods.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: metrics-operator
  namespace: monitoring
spec:
  selector:
    matchLabels: {app: metrics-operator}
  template:
    metadata:
      labels: {app: metrics-operator}
    spec:
      containers:
        - name: operator
          image: registry.example.com/metrics/operator:v1.2.0
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: metrics-db
  namespace: monitoring
spec:
  instances: 2
  storage:
    size: 10Gi
