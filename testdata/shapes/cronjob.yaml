# The pod lies deeper, and a sidecar and a variable have names like the container's.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kiln
spec:
  schedule: "15 2 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          initContainers:
            - name: burner-tunnel
              image: registry.example.com/kiln/tunnel:1
              restartPolicy: Always
              resources:
                limits:
                  memory: 20Mi
          containers:
            - name: fan
              image: registry.example.com/kiln/fan:3
              env:
                - name: burner
                  value: "on"
            - name: burner
              image: registry.example.com/kiln/burner:3
