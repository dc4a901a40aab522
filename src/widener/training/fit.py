"""A whole run: the hardware, the loop, and the model folder that comes of it."""

import os
import shutil
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from transformers import AutoTokenizer

from widener.errors import plural
from widener.models.checkpoint import SETTINGS_FLAG
from widener.models.model import Model
from widener.models.torch_encoder import check_device, quiet_transformers
from widener.training.card import write_card
from widener.training.embeddings import UsedEmbeddings
from widener.training.loop import Loop, describe
from widener.training.objective import Objective
from widener.training.options import Monitor, TrainOptions
from widener.training.schedule import Schedule
from widener.training.workspace import Workspace


def fit(
    objective: Objective, workspace: Workspace, options: TrainOptions, monitor: Monitor | None
) -> dict[str, Any]:
    """Train, write the model, and return its record of training (empty but in the main process)."""
    accelerator = _accelerator(options)
    main = accelerator.is_main_process
    monitor = monitor if main and monitor else Monitor()
    schedule = Schedule(objective.epoch, objective.defaults, options, accelerator.num_processes)
    identity: dict[str, Any] = {
        "base": objective.base.checkpoint.name,
        **objective.description,
        "epochs": len(schedule.steps_in),
        "learning_rate": schedule.learning_rate,
        "batch_size": schedule.batch_size,
        "batch_pieces": schedule.batch_pieces,
        "batches_per_step": schedule.n_shares,
        "seed": options.seed,
        "mixed_precision": accelerator.mixed_precision,
    }
    monitor.say(
        f"Training for {plural(identity['epochs'], 'epoch')}: "
        f"{schedule.n_steps:,} steps, {schedule.n_pieces:,} pieces, "
        f"on {accelerator.num_processes} × {accelerator.device.type} "  # noqa: RUF001
        f"in {accelerator.mixed_precision.replace('no', 'fp32')}."
    )
    with workspace.claimed() if main else nullcontext():
        torch.manual_seed(options.seed)
        model = objective.new_model()
        if (
            objective.used_pieces is not None
            and type(model.get_input_embeddings()) is torch.nn.Embedding
        ):
            model.set_input_embeddings(
                UsedEmbeddings(model.get_input_embeddings(), objective.used_pieces)
            )
        loop = Loop(accelerator, model, objective, schedule, options)
        loop.run(workspace, identity, monitor)
        history = loop.history
        accelerator.wait_for_everyone()
        if not main:
            return {}
        del loop
        accelerator.free_memory()
        objective.finish(model)
        _save(model, objective.base, workspace.staging)
        del model

        settings, measures = objective.calibrate(
            Model.find(workspace.staging, None), workspace.graphs
        )
        record: dict[str, Any] = identity | {
            "steps": schedule.n_steps,
            "pieces": schedule.n_pieces,
            "seconds": round(history.seconds, 1),
            "kept_epoch": history.kept_epoch,
            "dev_before": history.before,
            "dev_by_epoch": history.epochs,
            "dev": measures or history.epochs[history.kept_epoch - 1],
        }
        settings = replace(settings, training=record)
        settings.save(workspace.staging)
        write_card(
            workspace.staging, workspace.folder.resolve().name, settings, history, schedule.steps_in
        )
        workspace.publish()
    figures = f" On dev: {describe(record['dev'])}." if record["dev"] else ""
    monitor.say(f"Saved epoch {history.kept_epoch} in {workspace.folder}.{figures}")
    return record


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _accelerator(options: TrainOptions) -> Any:
    device = check_device(options.device or best_device()).type
    precision: str = options.mixed_precision
    if precision == "auto":
        launched = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
        precision = launched if launched != "no" else _native_precision(device)
    AcceleratorState._reset_state(True)  # a singleton, which would keep an earlier run's choices
    # The other processes wait while the first one evaluates.
    patience = InitProcessGroupKwargs(backend=None, timeout=timedelta(hours=6))
    return Accelerator(cpu=device == "cpu", mixed_precision=precision, kwargs_handlers=[patience])


def _native_precision(device: str) -> str:
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    # Without the instructions for it, bf16 is many times slower than fp32.
    return "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"


def _save(model: Any, base: Model, folder: Path) -> None:
    if isinstance(embeddings := model.get_input_embeddings(), UsedEmbeddings):
        model.set_input_embeddings(embeddings.whole())
    setattr(model.config, SETTINGS_FLAG, True)
    with quiet_transformers():
        model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(
            base.checkpoint.folder, trust_remote_code=False
        ).save_pretrained(folder)
    # safetensors writes for the owner alone, so a server under another account could not load it.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)
