# goreleaser release --snapshot --clean builds everything into dist/, and publishes nothing.
version: 2
project_name: refit

before:
  hooks:
    - sh -c 'mkdir -p completions && for shell in bash zsh fish powershell; do go run ./cmd/refit completion $shell >completions/refit.$shell; done'
    - go run ./internal/notices THIRD-PARTY-NOTICES linux darwin windows

builds:
  - main: ./cmd/refit
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # refit version reads the commit from there, whatever GOFLAGS says
    ldflags: ["-s -w -X main.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, THIRD-PARTY-NOTICES, README.md, completions/*, contrib/**/*, docs/*]

nfpms:
  - formats: [deb]
    maintainer: The refit maintainers
    description: Set scheduling and resources on a vendor's Kubernetes release, and keep them across upgrades.
    license: Apache-2.0
    section: admin
    contents:
      - {src: LICENSE, dst: /usr/share/doc/refit/copyright}
      - {src: THIRD-PARTY-NOTICES, dst: /usr/share/doc/refit/THIRD-PARTY-NOTICES}
      - {src: contrib, dst: /usr/share/refit/contrib, type: tree}
      - {src: docs/*, dst: /usr/share/doc/refit/}
      - {src: completions/refit.bash, dst: /usr/share/bash-completion/completions/refit}
      - {src: completions/refit.zsh, dst: /usr/share/zsh/vendor-completions/_refit}
      - {src: completions/refit.fish, dst: /usr/share/fish/vendor_completions.d/refit.fish}
      - {src: /usr/bin/refit, dst: /usr/bin/kubectl-refit, type: symlink}
      - {src: /usr/bin/refit, dst: /usr/bin/kubectl_complete-refit, type: symlink}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
