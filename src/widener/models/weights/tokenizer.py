"""A checkpoint's tokenizer, without `transformers` wherever its files allow."""

from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from widener.context.pieces import Vocabulary
from widener.errors import ModelError, WidenerError, first_line, require
from widener.models.weights.checkpoint import RECASE, UNSPACED, WORD_SHAPES, Checkpoint, read_json

_NORMALIZER = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}


def load_vocabulary(checkpoint: Checkpoint) -> Vocabulary:
    try:
        return Vocabulary(
            _load(checkpoint),
            recase=bool(checkpoint.config.get(RECASE)),
            shapes=bool(checkpoint.config.get(WORD_SHAPES)),
            unspaced=bool(checkpoint.config.get(UNSPACED)),
        )
    except WidenerError:
        raise
    except Exception as error:  # `tokenizers` raises plain Exception
        raise ModelError(
            f"{checkpoint.name}: cannot load the tokenizer ({first_line(error)}). "
            "Save the model with a tokenizer.json."
        ) from error


def _load(checkpoint: Checkpoint) -> Tokenizer:
    folder = checkpoint.tokenizer_folder
    config = read_json(folder / "special_tokens_map.json") | read_json(
        folder / "tokenizer_config.json"
    )
    kind = (config.get("tokenizer_class") or checkpoint.config.get("model_type", "")).lower()
    kind = kind.removesuffix("fast").removesuffix("tokenizer")

    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
            for key in config.keys() & _NORMALIZER:  # the settings win, as in `transformers`
                setattr(tokenizer.normalizer, _NORMALIZER[key], config[key])
        return tokenizer
    if (folder / "vocab.txt").exists() and kind in ("bert", "distilbert", "electra"):
        tokenizer = _wordpiece(str(folder / "vocab.txt"), config)
    elif (folder / "merges.txt").exists() and kind == "roberta":
        tokenizer = _byte_pairs(str(folder / "vocab.json"), str(folder / "merges.txt"), config)
    elif not any(folder.glob("vocab.*")) and not any(folder.glob("*.model")):
        raise ModelError(
            f"{checkpoint.name} has no tokenizer.json or vocab.txt. "
            "Save the tokenizer beside the model."
        )
    else:
        require("transformers", "torch", f"{checkpoint.name}, which has no tokenizer.json,")
        from transformers import AutoTokenizer

        converted: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return Tokenizer.from_str(converted.backend_tokenizer.to_str())
    added = read_json(folder / "added_tokens.json")
    tokenizer.add_tokens(sorted(added, key=added.__getitem__))
    return tokenizer


def _token(config: dict[str, Any], role: str, default: str) -> str:
    token = config.get(f"{role}_token") or default
    return str(token["content"] if isinstance(token, dict) else token)


def _ends(tokenizer: Tokenizer, closing: str, opening: str) -> list[Any]:
    tokenizer.add_special_tokens([closing, opening])
    return [(token, tokenizer.token_to_id(token)) for token in (closing, opening)]


def _wordpiece(vocab: str, config: dict[str, Any]) -> Tokenizer:
    tokenizer = Tokenizer(
        models.WordPiece.from_file(vocab, unk_token=_token(config, "unk", "[UNK]"))
    )
    tokenizer.normalizer = normalizers.BertNormalizer(
        lowercase=config.get("do_lower_case", True),
        strip_accents=config.get("strip_accents"),
        handle_chinese_chars=config.get("tokenize_chinese_chars", True),
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    ends = _ends(tokenizer, _token(config, "sep", "[SEP]"), _token(config, "cls", "[CLS]"))
    tokenizer.post_processor = processors.BertProcessing(*ends)
    return tokenizer


def _byte_pairs(vocab: str, merges: str, config: dict[str, Any]) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE.from_file(vocab, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(config.get("add_prefix_space", False))
    ends = _ends(tokenizer, _token(config, "sep", "</s>"), _token(config, "cls", "<s>"))
    tokenizer.post_processor = processors.RobertaProcessing(*ends)
    return tokenizer
