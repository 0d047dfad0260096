apiVersion: v2
name: pebble
version: 0.1.0
