# A small Flux cluster, judged as a whole. In this folder, run `arch-lint` to see its capacity.
# Then raise the replicas in apps/shop.yaml to 8, and run `arch-lint --base HEAD`.
profiles: [prod.yaml]
sources: [clusters/prod]
# The images are made up.
images:
  - {pattern: registry.example.com/*, platforms: [linux/amd64]}
