apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: addons
value: 1000
