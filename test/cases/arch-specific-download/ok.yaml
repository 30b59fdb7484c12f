apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example.com/app:1
      command: [sh, -c, 'curl -LO https://example.com/tool-linux-$(uname -m).tgz']
