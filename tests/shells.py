"""What a real shell makes of a command that gdviz has printed."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def pasted(command, powershell=None):
    """The words that gdviz would be given, by sh or cmd.exe unless told otherwise."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
        line = f'"{sys.executable}" words.py {command.removeprefix("gdviz ")}'
        if powershell:
            Path(folder, "line.ps1").write_text(f"& {line}", encoding="utf-8-sig")
            line = [powershell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "line.ps1"]
        return json.loads(subprocess.check_output(line, shell=not powershell, cwd=folder))
