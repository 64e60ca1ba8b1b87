version: "2"
run:
  build-tags: [man]
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [clas, strat] # a score of the CoNLL 2018 task, and a keyword of Grew
    errcheck:
      # A bufio.Writer or a terminal reports its first error when it is flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
