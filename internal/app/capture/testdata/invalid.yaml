# Left over from refit capture:
#   Deployment/pebble-system/pebble-controller#driver: Kubernetes would refuse the fork, so the overlay will not render: resources.requests.memory: memory limit 1Mi is below request 64Mi; raise the limit, or lower the request
apiVersion: refit/v1
kind: Overlay
workloads:
  - name: pebble-controller
    containers:
      - name: driver
        resources:
          limits: {memory: 1Mi}
