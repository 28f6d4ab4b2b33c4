# goreleaser release --snapshot --clean builds every archive in dist/, and publishes nothing.
version: 2
project_name: convene

before:
  hooks:
    - bash -c 'deploy/notices > NOTICES.txt'

builds:
  - main: ./cmd/convene
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - NOTICES.txt
      - README.md
      - CONTRIBUTING.md
      - config.example.yaml
      - docs
      - deploy/convene.service

checksum:
  name_template: checksums.txt

# Convene is not published anywhere.
release:
  disable: true
