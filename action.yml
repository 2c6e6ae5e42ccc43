name: doclint
description: Find damaged or false Python docstrings, and annotate the pull request
inputs:
  args:
    description: Paths and flags, separated by spaces or line breaks
    default: .
runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.toml Cargo.lock rules src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/doclint
        key: doclint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Build doclint
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/doclint"
    # actions/cache would save only after a job that succeeds.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/doclint
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Run doclint
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        DOCLINT_OUTPUT_FORMAT: github
      run: |
        set -o noglob
        # shellcheck disable=SC2086
        "$RUNNER_TEMP/doclint/bin/doclint" $ARGS
