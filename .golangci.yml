version: "2"
linters:
  default: standard
  enable: [errorlint, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 120
    staticcheck:
      checks: [all, -QF1005] # math.Pow(x, 2) reads better than a long x twice
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
        - name: unused-parameter
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
