"""Each peer's own environment, made on first use."""

import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

REQUIREMENTS = {
    "engines": [
        "ctranslate2==4.9.5",
        "gguf==0.19.0",
        "onnx==1.24.0",
        "onnxruntime==1.32.0",
        "openvino==2026.5.1",
        # The version whose models their converters know best.
        "transformers==4.57.6",
    ],
    "fairlearn": ["fairlearn==0.15.0"],
    "gensim": ["gensim==4.4.0"],
    "minicons": ["minicons==0.3.39", "transformers==4.57.6"],
    "nltk": ["nltk==3.9.2", "numpy"],
    "wefe": ["wefe==1.0.1"],
}
# They see our packages behind their own, so both sides run on one torch and none is downloaded.
_SHARE_TORCH = ("engines", "minicons")


def python_of(peer: str) -> Path:
    wanted = REQUIREMENTS[peer] + [f"torch=={version('torch')}"] * (peer in _SHARE_TORCH)
    folder = user_cache_path("plomada-peers") / peer
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    python, made = Path(paths["scripts"], Path(sys.executable).name), folder / "made-from.txt"
    recipe = "\n".join([sys.version, sys.prefix, *wanted])
    if not made.exists() or made.read_text() != recipe:
        print(f"Installing {peer} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=sys.platform != "win32", with_pip=True)
        if peer in _SHARE_TORCH:
            Path(paths["purelib"], "shared.pth").write_text(sysconfig.get_path("purelib"))
        subprocess.run([python, "-I", "-m", "pip", "install", "--quiet", *wanted], check=True)
        made.write_text(recipe)
    return python
