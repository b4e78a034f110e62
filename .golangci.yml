version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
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
