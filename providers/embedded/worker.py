"""The model's process: llama.cpp's server, configured by one line of JSON on standard input.

It prints its address when it is ready, and ends when standard input closes, which the operating
system sees to however the parent dies. It is run as a script and imports nothing of ours.
"""

import json
import os
import signal
import sys
import threading
from typing import Any

import xllamacpp


def parameters(order: dict[str, Any]) -> xllamacpp.CommonParams:
    params = xllamacpp.CommonParams()
    params.model.path = order["path"]
    params.model_alias = {order["name"]}
    params.chat_template = order["chat_template"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = order["threads"]
    params.verbosity = 1

    params.hostnames = ["127.0.0.1"]
    params.port = order["port"]
    params.api_keys = [order["key"]]
    params.ui = False
    params.cors_origins = "http://127.0.0.1"
    params.endpoint_slots = False  # It would show the agents' secret prompts.
    params.endpoint_metrics = True  # It says whether any process has a request in hand.

    # Mapping the file would keep the weights twice: as stored, and as repacked for this CPU.
    params.load_mode = xllamacpp.llama_load_mode(0)
    # Each slot has a whole context of its own, so one conversation cannot crowd out the other.
    params.n_parallel = order["slots"]
    params.n_ctx = order["context_tokens"] * order["slots"]
    # Callers name their slots. No prompt counts as alike, so each looks in the cache, and leaves
    # there a copy of the one that it replaces.
    params.slot_prompt_similarity = 1.0
    params.cache_ram_mib = order["cache_mb"]  # Conversations that lost their slot wait here.
    params.cache_idle_slots = False
    params.slot_save_path = order["prompts"] + os.sep
    # On a CPU, flash attention is slow with short questions and slower with 8-bit values.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.cache_type_k = xllamacpp.ggml_type.GGML_TYPE_Q8_0
    # Small steps need little memory, and a reply keeps streaming while another prompt is read.
    params.n_batch = params.n_ubatch = 128
    return params


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends us.
    os.umask(0o077)  # A saved slot holds a secret brief.
    order = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=end_with_parent, daemon=True)
    watcher.start()
    server = xllamacpp.Server(parameters(order))
    for slot in range(order["slots"]):
        # A call that names an empty slot would not look in the cache.
        server.handle_completions({"prompt": ".", "n_predict": 1, "id_slot": slot})
    print(f"\nready {server.listening_address}", flush=True)
    watcher.join()


if __name__ == "__main__":
    main()
