"""Redraw report.png from a real report: `python docs/pictures/report.py`. It needs Chromium."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

HERE = Path(__file__).resolve().parent
JOB = "cluster load.csv --time-zone Europe/Berlin --missing interpolate --window 1D --out days"
BROWSER = "chromium --headless --no-sandbox --disable-gpu --disable-background-networking"
WIDTH, HEIGHT = 1100, 745

with TemporaryDirectory() as folder:
    shot = [f"--window-size={WIDTH},{2 * HEIGHT}", "--hide-scrollbars", "--screenshot=top.png"]
    for command in (
        [sys.executable, HERE.parent / "examples.py"],
        [sys.executable, "-m", "netf_cli", *JOB.split()],
        [*BROWSER.split(), *shot, Path(folder, "days", "report.html").as_uri()],
    ):
        subprocess.run(command, cwd=folder, check=True)
    top = Image.open(Path(folder, "top.png")).convert("RGB").crop((0, 0, WIDTH, HEIGHT))
    top.quantize(256).save(HERE / "report.png", optimize=True)
