#!/bin/sh
# Prints a made-up monitoring stack, at version 1 or 2, for the recording.
set -eu
tag=v1.4.0 priority='' gateway=gateway
if [ "$1" = 2 ]; then
	tag=v1.5.0 priority='priorityClassName: lantern-critical' gateway=api-gateway
fi

# workload KIND NAME REPLICAS CPU CPU-LIMIT MEMORY MEMORY-LIMIT [LINES OF THE POD]
workload() {
	cat <<-YAML | grep -v -e '^ *$' -e 'replicas: -'
	---
	apiVersion: apps/v1
	kind: $1
	metadata:
	  name: lantern-$2
	  namespace: lantern
	spec:
	  replicas: $3
	  selector:
	    matchLabels:
	      app: ${2#api-}
	  template:
	    metadata:
	      labels:
	        app: ${2#api-}
	    spec:
	      ${8:-}
	      containers:
	        - name: ${2#api-}
	          image: registry.example.com/lantern/${2#api-}:$tag
	          resources:
	            requests:
	              cpu: $4
	              memory: $6
	            limits:
	              cpu: $5
	              memory: $7
	YAML
}

service() {
	cat <<-YAML
	---
	apiVersion: v1
	kind: Service
	metadata:
	  name: lantern-$1
	  namespace: lantern
	spec:
	  selector:
	    app: $1
	  ports:
	    - name: http
	      port: $2
	YAML
}

cat <<YAML
apiVersion: v1
kind: ConfigMap
metadata:
  name: lantern
  namespace: lantern
data:
  log.level: info
  retention: 15d
YAML
service dashboard 80
service gateway 8080
workload Deployment operator 1 100m 200m 128Mi 256Mi 'nodeSelector:
        node-role.kubernetes.io/control-plane: ""'
workload Deployment "$gateway" 2 250m 500m 256Mi 512Mi
workload StatefulSet ingester 3 500m 1 2Gi 4Gi "$priority"
workload StatefulSet store 2 400m 1 1536Mi 2Gi "$priority"
workload Deployment querier 2 750m 2 1Gi 2Gi
workload Deployment compactor 1 200m 500m 768Mi 1Gi
workload Deployment dashboard 1 100m 300m 384Mi 512Mi
workload DaemonSet agent - 50m 200m 96Mi 192Mi 'tolerations:
        - operator: Exists'
