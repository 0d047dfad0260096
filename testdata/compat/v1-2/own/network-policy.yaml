apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: relay-agent
spec:
  podSelector:
    matchLabels: {app: relay-agent}
  policyTypes: [Ingress]
