# One process takes all the files: doclint uses every core itself, and prints one summary.
# With `--ignore-unknown` it keeps Python, notebooks, Ansible sidecars and what `text` selects.
- id: doclint
  name: doclint
  description: Find damaged or false docstrings in the changed files
  entry: doclint --force-exclude --ignore-unknown --no-fix
  language: rust
  types: [file, text]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: doclint-fix
  name: doclint --fix
  description: Repair damaged or false docstrings in the changed files, and report what is left
  entry: doclint --force-exclude --ignore-unknown --fix
  language: rust
  types: [file, text]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

# `always_run` covers a commit that only deletes files.
- id: doclint-project
  name: doclint (whole project)
  description: Check every file, since a rename breaks references in files that did not change
  entry: doclint --no-fix
  language: rust
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "2.9.2"
