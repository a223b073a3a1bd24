# shellcheck shell=bash
# Sourced by the scripts beside it: installs the tools in requirements.txt once, and puts them on the PATH.
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=$repository/.cache/tools
export PATH=$cache/python/bin:$cache/actionlint/bin:$cache/node/node_modules/.bin:$PATH
export PIP_DISABLE_PIP_VERSION_CHECK=1 npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false

if ! cmp -s "$repository/.ci/requirements.txt" "$cache/python/installed"; then
  python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet --requirement "$repository/.ci/requirements.txt"
  cp "$repository/.ci/requirements.txt" "$cache/python/installed"
fi
