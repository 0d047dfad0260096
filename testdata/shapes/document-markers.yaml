# Markers of every sort, and other kinds with the workload's name.
---
# nothing but a comment
--- # the account
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kiln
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
...
---
