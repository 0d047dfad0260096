# Left over from refit capture:
#   Deployment/pebble-system/pebble-controller: Kubernetes would refuse the fork: spec.template.spec.containers[1].env[0].value: found a number (3) where a string belongs; put it in quotes: "3"
apiVersion: refit/v1
kind: Overlay
objects:
  - kind: Deployment
    name: pebble-controller
    patch:
      spec:
        template:
          spec:
            containers:
              - name: driver
                env:
                  - {name: LOG_LEVEL, value: 3}
