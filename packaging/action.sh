#!/usr/bin/env bash
# The checking step of action.yml. Inputs arrive in the environment, so none is read as shell code.
set -euo pipefail

check=(mcp-analyzer check)
while read -ra words; do
  [[ ${#words[@]} -eq 0 ]] || check+=("${words[@]}")
done <<< "$INPUT_ARGS"

paths=(--)
while read -r path; do
  [[ -z $path ]] || paths+=("$path")
done <<< "$INPUT_PATHS"

# Findings must not stop the other reports, but a run that failed has already said why.
status=0
"${check[@]}" --output-format github "${paths[@]}" || status=$?
[[ $status -le 1 ]] || exit "$status"

report() {
  "${check[@]}" --output-format "$1" "${paths[@]}" 2> /dev/null || [[ $? -eq 1 ]]
}
[[ $INPUT_SUMMARY != true ]] || report markdown >> "$GITHUB_STEP_SUMMARY"
[[ -z $INPUT_SARIF_FILE ]] || report sarif > "$INPUT_SARIF_FILE"
exit "$status"
