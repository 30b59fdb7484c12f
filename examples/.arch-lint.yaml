# yaml-language-server: $schema=../schemas/config.schema.json
version: 1
profiles: [raspberry-pi, typhoon-hybrid]
sources: [shop]
imageLock: arch-lint.lock.yaml
