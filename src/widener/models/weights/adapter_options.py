"""The keys of PEFT's adapter_config.json. Any other that is set may change the result unseen."""

from collections.abc import Mapping
from typing import Any

_APPLIED = {
    *("base_model_name_or_path", "revision", "task_type", "lora_alpha", "alpha_pattern"),
    *("use_rslora", "fan_in_fan_out", "trainable_token_indices"),
    # The stored tensors show these.
    *("r", "rank_pattern", "target_modules", "exclude_modules", "layers_to_transform"),
    *("layers_pattern", "modules_to_save", "bias", "lora_bias", "use_dora"),
}
_HARMLESS = {
    *("auto_mapping", "peft_version", "inference_mode", "runtime_config", "merge_weights"),
    *("lora_dropout", "velora_config"),  # for training alone
    "ensure_weight_tying",  # to a language model's head, which is never run
    # These act only through a key or a value that is refused.
    *("megatron_core", "qalora_group_size"),
    *("loftq_config", "eva_config", "corda_config", "astra_config", "lora_ga_config"),
}
_CHOICES = {
    "peft_type": ("LORA",),
    # The other starts change the base itself.
    "init_lora_weights": (True, False, "gaussian", "orthogonal", "eva", "mica", "nora"),
}


def unread_option(options: Mapping[str, Any]) -> str | None:
    """The first setting that is not known to be applied or harmless."""
    for key, value in options.items():
        if key in _CHOICES:
            if value not in _CHOICES[key]:
                return f"{key} {value}"
        elif value and key not in _APPLIED | _HARMLESS:
            return key
    return None
