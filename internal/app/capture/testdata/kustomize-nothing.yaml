apiVersion: refit/v1
kind: Overlay
