version: 2
project_name: rehang

before:
  hooks:
    - sh -c 'rm -rf build && mkdir -p build/man build/completions'
    - go build -tags man -o build/rehang ./cmd/rehang
    - sh -c 'build/rehang man build/man && gzip -9n build/man/*.1'
    - sh -c 'for shell in bash zsh fish; do build/rehang completion $shell > build/completions/rehang.$shell; done'
    - sh cmd/rehang/licences.sh build/LICENSES-OF-LIBRARIES.txt

builds:
  - main: ./cmd/rehang
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - LICENSE
      - NOTICE.md
      - CHANGELOG.md
      - docs/*
      - { src: build/LICENSES-OF-LIBRARIES.txt, dst: ., strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The rehang authors
    description: Build dependency treebanks in a terminal
    license: MIT and CC-BY-SA-4.0
    section: science
    contents:
      - { src: build/completions/rehang.bash, dst: /usr/share/bash-completion/completions/rehang }
      - { src: build/completions/rehang.zsh, dst: /usr/share/zsh/vendor-completions/_rehang }
      - { src: build/completions/rehang.fish, dst: /usr/share/fish/vendor_completions.d/rehang.fish }
      - { src: build/man/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: docs/*, dst: /usr/share/doc/rehang/ }
      - { src: LICENSE, dst: /usr/share/doc/rehang/copyright }
      - { src: NOTICE.md, dst: /usr/share/doc/rehang/NOTICE.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/rehang/CHANGELOG.md }
      - { src: build/LICENSES-OF-LIBRARIES.txt, dst: /usr/share/doc/rehang/LICENSES-OF-LIBRARIES.txt }

changelog:
  disable: true

# There is nowhere to publish to yet, and with this any git remote will do.
release:
  disable: true
