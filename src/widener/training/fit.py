"""A whole run: the hardware, the loop, and the model folder that comes of it."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import torch

from widener.errors import plural
from widener.models.model import Model
from widener.training.adapters import add_adapters
from widener.training.card import write_card
from widener.training.embeddings import UsedEmbeddings
from widener.training.hardware import new_accelerator
from widener.training.loop import Loop, describe
from widener.training.objective import Objective
from widener.training.options import Monitor, TrainOptions
from widener.training.saving import save_model
from widener.training.schedule import Schedule
from widener.training.slimming import keep_layers, lowest_layers
from widener.training.workspace import Workspace


def fit(
    objective: Objective, workspace: Workspace, options: TrainOptions, monitor: Monitor | None
) -> dict[str, Any]:
    """Train, write the model, and return its record of training (empty but in the main process)."""
    accelerator = new_accelerator(options)
    main = accelerator.is_main_process
    monitor = monitor if main and monitor else Monitor()
    schedule = Schedule(objective.epoch, objective.defaults, options, accelerator.num_processes)
    int8 = options.mixed_precision == "int8"
    identity: dict[str, Any] = {
        "base": objective.base.checkpoint.name,
        **objective.description,
        "epochs": len(schedule.steps_in),
        "learning_rate": schedule.learning_rate,
        "batch_size": schedule.batch_size,
        "batch_pieces": schedule.batch_pieces,
        "batches_per_step": schedule.n_shares,
        "seed": options.seed,
        "mixed_precision": "int8" if int8 else accelerator.mixed_precision,
        "adapter": options.adapter,
        "layers": options.layers,
        "freeze_embeddings": options.freeze_embeddings,
        "freeze_layers": options.freeze_layers,
    }
    monitor.say(
        f"Training for {plural(identity['epochs'], 'epoch')}: "
        f"{schedule.n_steps:,} steps, {schedule.n_pieces:,} pieces, "
        f"on {accelerator.num_processes} × {accelerator.device.type} "  # noqa: RUF001
        f"in {identity['mixed_precision'].replace('no', 'fp32')}."
    )
    with workspace.claimed() if main else nullcontext():
        torch.manual_seed(options.seed)
        model = objective.new_model()
        if options.layers:
            keep_layers(model, options.layers)
        objective.start(model, accelerator.device)
        frozen = lowest_layers(model, options.freeze_layers) if options.freeze_layers else []
        if options.adapter:
            add_adapters(model, options.adapter, int8, frozen)
        elif frozen:
            torch.nn.ModuleList(frozen).requires_grad_(False)
        elif options.freeze_embeddings:
            model.get_input_embeddings().requires_grad_(False)
        elif (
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
        with workspace.writing():
            save_model(model, objective.base.checkpoint, workspace.staging)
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
        with workspace.writing():
            settings.save(workspace.staging)
            name = workspace.folder.resolve().name
            write_card(workspace.staging, name, settings, history, schedule.steps_in)
            workspace.publish()
    figures = f" On dev: {describe(record['dev'])}." if record["dev"] else ""
    monitor.say(f"Saved epoch {history.kept_epoch} in {workspace.folder}.{figures}")
    return record
