- id: hookman-check
  name: hookman check
  description: Find broken Claude Code hook wiring, without running any hook
  entry: hookman check
  language: rust
  files: &wiring (^|/)(\.claude/(settings(\.local)?|hooks)|hooks/hooks)\.json$

- id: hookman-fix
  name: hookman check --fix
  description: Repair the Claude Code hook wiring that has one right repair
  entry: hookman check --fix
  language: rust
  files: *wiring
  require_serial: true
