# A pod template in a kind that has no schema, with a key after it.
apiVersion: kiln.example.com/v1
kind: Batchline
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
  pace:
    steps: [10, 50, 100]
