apiVersion: example.com/v1alpha1
kind: Counter
metadata:
  name: ticks
