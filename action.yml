name: mcp-analyzer
description: Score the MCP tools of a repository, annotate the pull request and write a review to the job summary.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Folders, files or saved replies to check, one on each line.
    default: .
  args:
    description: More arguments for `mcp-analyzer check`, such as `--min-score 80 --profile claude`.
    default: ""
  summary:
    description: Whether to write the review to the job summary.
    default: "true"
  sarif-file:
    description: Where to write a SARIF report as well.
    default: ""

runs:
  using: composite
  steps:
    - id: find
      name: Look for an installed mcp-analyzer
      shell: bash
      run: |
        if ! command -v mcp-analyzer; then
          cd "$GITHUB_ACTION_PATH"
          sources=$(find Cargo.toml Cargo.lock src queries -type f | sort | xargs cat | git hash-object --stdin)
          echo "sources=$sources" >> "$GITHUB_OUTPUT"
          echo "$RUNNER_TEMP/mcp-analyzer/bin" >> "$GITHUB_PATH"
        fi
    - id: cache
      if: steps.find.outputs.sources != ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/mcp-analyzer
        key: mcp-analyzer-${{ runner.os }}-${{ runner.arch }}-${{ steps.find.outputs.sources }}
    - name: Build mcp-analyzer
      if: steps.find.outputs.sources != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/mcp-analyzer"
    - name: Check the tools
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
