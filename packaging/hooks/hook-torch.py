"""Replaces PyInstaller's hook, which collects every module of torch, its C++ tests and its tools."""

from importlib.metadata import distribution
from pathlib import Path

_TORCH = Path(str(distribution("torch").locate_file("torch")))
_LIBRARIES = [path for pattern in ("*.so*", "*.dll", "*.dylib") for path in (_TORCH / "lib").glob(pattern)]
_FOR_TESTS = ("_test", "aoti_custom_ops", "backend_with_compiler")

binaries = [(str(path), "torch/lib") for path in _LIBRARIES if not any(word in path.name for word in _FOR_TESTS)]
binaries += [(str(path), "torch/bin") for path in _TORCH.glob("bin/torch_shm_manager")]  # looked for at import

# Of all torch's source, these modules read their own at import, and fail or warn without it.
_SETTINGS = [path for path in _TORCH.rglob("*config*.py") if "install_config_module(" in path.read_text("utf-8")]
module_collection_mode = dict.fromkeys(
    [
        *(".".join(path.relative_to(_TORCH.parent).with_suffix("").parts) for path in _SETTINGS),
        *("torch.functional", "torch.nn.functional", "torch.nn.modules.rnn"),
    ],
    "pyz+py",
)
