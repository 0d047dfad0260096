apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: addons
value: 100000
description: Add-ons come before applications, and after the system's own pods.
