# Sourced by run and test: makes .venv with $extras, again whenever pyproject.toml changes.
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
installed=$venv/installed$extras.toml
if ! cmp -s "$root/pyproject.toml" "$installed"; then
    python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root$extras"
    cp "$root/pyproject.toml" "$installed"
fi
