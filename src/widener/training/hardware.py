"""The device, the threads and the arithmetic that a run uses."""

import os
from datetime import timedelta
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState

from widener.models.running.torch_encoder import check_device
from widener.training.options import TrainOptions


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def new_accelerator(options: TrainOptions) -> Any:
    precision: str = options.mixed_precision
    device = "cpu" if precision == "int8" else check_device(options.device or best_device()).type
    if options.threads:
        torch.set_num_threads(options.threads)
    if precision == "int8":  # the adapters do that themselves
        precision = "no"
    if precision == "auto":
        launched = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
        precision = launched if launched != "no" else _native_precision(device)
    AcceleratorState._reset_state(True)  # a singleton, which would keep an earlier run's choices
    # The other processes wait while the first one evaluates.
    patience = InitProcessGroupKwargs(backend=None, timeout=timedelta(hours=6))
    return Accelerator(cpu=device == "cpu", mixed_precision=precision, kwargs_handlers=[patience])


def favours_int8(options: TrainOptions) -> bool:
    """Whether an adapter trains quickest in it here. Its products use only one core."""
    device, n_threads = options.device or best_device(), options.threads or torch.get_num_threads()
    return (device, n_threads) == ("cpu", 1) and _native_precision(device) == "no"


def _native_precision(device: str) -> str:
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    # Without the instructions for it, bf16 is many times slower than fp32.
    return "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"
