"""Where the tests' files are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src" / "plomada"
INPUTS = ROOT / "tests" / "inputs"
RELEASED = ROOT / "tests" / "released"
SHARED_DATA = ROOT.parent / "shared" / "data"
