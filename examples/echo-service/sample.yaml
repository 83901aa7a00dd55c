apiVersion: example.com/v1alpha1
kind: EchoService
metadata:
  name: hello
spec:
  replicas: 2
  message: Hello from Trimtab
