"""Downloads the two test models and writes them as GGUF. llama.cpp's own converter would need PyTorch."""

import base64
import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download


class Model:
    def __init__(self, name, architecture, target):
        folder = Path(snapshot_download(name, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"]))
        self.config, self.tokenizer, self.tokenizer_config = (
            json.loads((folder / f"{part}.json").read_bytes()) for part in ("config", "tokenizer", "tokenizer_config")
        )
        self.weights = folder / "model.safetensors"
        self.names = gguf.get_tensor_name_map(architecture, self.config["num_hidden_layers"])
        self.target = target
        self.out = gguf.GGUFWriter(target.with_suffix(".part"), gguf.MODEL_ARCH_NAMES[architecture])
        self.out.add_block_count(self.config["num_hidden_layers"])
        self.out.add_context_length(self.config["max_position_embeddings"])
        self.out.add_embedding_length(self.config["hidden_size"])
        self.out.add_feed_forward_length(self.config["intermediate_size"])
        self.out.add_head_count(self.config["num_attention_heads"])

    def add_tokens(self, tokens):
        special = {token["content"] for token in self.tokenizer["added_tokens"]}
        self.out.add_token_list(tokens)
        self.out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])

    def write(self, adjust):
        for name, tensor in safetensors.deserialize(self.weights.read_bytes()):
            if "pooler" in name or "position_ids" in name:
                continue
            if tensor["dtype"] == "BF16":
                values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
            else:
                values = np.frombuffer(tensor["data"], np.float32)
            new_name = self.names.get_name(name, try_suffixes=(".weight", ".bias"))
            self.out.add_tensor(new_name, adjust(new_name, values.reshape(tensor["shape"])))
        self.out.write_header_to_file()
        self.out.write_kv_data_to_file()
        self.out.write_tensors_to_file()
        self.out.close()
        self.target.with_suffix(".part").replace(self.target)


def embedder(target):
    model = Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", gguf.MODEL_ARCH.BERT, target)
    out = model.out
    out.add_layer_norm_eps(model.config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.MEAN)
    out.add_token_type_count(model.config["type_vocab_size"])
    tokens, scores = map(list, zip(*model.tokenizer["model"]["vocab"], strict=True))
    out.add_tokenizer_model("t5")
    model.add_tokens(tokens)
    out.add_token_scores(scores)
    out.add_precompiled_charsmap(base64.b64decode(model.tokenizer["normalizer"]["precompiled_charsmap"]))
    out.add_add_space_prefix(True)
    out.add_remove_extra_whitespaces(True)
    out.add_bos_token_id(tokens.index("<s>"))
    out.add_eos_token_id(tokens.index("</s>"))
    out.add_unk_token_id(tokens.index("<unk>"))
    out.add_pad_token_id(tokens.index("<pad>"))
    out.add_add_bos_token(True)
    out.add_add_eos_token(True)
    # The embedding table has spare rows beyond the vocabulary.
    model.write(lambda name, values: values[: len(tokens)] if name == "token_embd.weight" else values)


def chat(target):
    model = Model("HuggingFaceTB/SmolLM2-135M-Instruct", gguf.MODEL_ARCH.LLAMA, target)
    out, config, bpe = model.out, model.config, model.tokenizer["model"]
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    model.add_tokens(sorted(bpe["vocab"], key=bpe["vocab"].get))
    out.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in bpe["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_chat_template(model.tokenizer_config["chat_template"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2

    def adjust(name, values):
        # llama.cpp rotates neighbouring dimensions, where Transformers rotates the two halves of a head.
        if ".attn_q." in name or ".attn_k." in name:
            values = values.reshape(-1, 2, half_head, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        return values.astype(np.float16) if values.ndim == 2 else values

    model.write(adjust)


if __name__ == "__main__":
    embedder(Path(sys.argv[1], "embedder.gguf"))
    chat(Path(sys.argv[1], "chat.gguf"))
