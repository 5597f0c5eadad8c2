import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor

import gguf
import numpy as np
import pytest

from providers.embedded.errors import EmbeddedUnavailable
from providers.embedded.names import DEFAULT_MODEL, FORMER_DEFAULT
from providers.embedded.pins import PINS, Pin
from providers.embedded.store import model_file
from providers.embedded.weights import weights_hash

MODEL = b"GGUF" + bytes(range(256)) * 400
NAME = "acme/chat/chat.gguf"
READY_MADE = "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"


def test_a_model_is_fetched_once_and_then_needs_no_network(hub):
    hub.files[NAME] = MODEL
    first = model_file(NAME)
    hub.unplug()
    assert model_file(NAME) == first
    assert first.read_bytes() == MODEL


def test_starting_twice_at_once_downloads_once(hub):
    hub.files[NAME] = MODEL
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(model_file, [NAME] * 3))) == 1
    assert hub.bytes_sent == len(MODEL)


def interrupt_download(hub):
    hub.files[NAME] = MODEL
    hub.mangle = lambda body: b"" if hub.bytes_sent else body[:10_000]
    with pytest.raises(EmbeddedUnavailable, match="carries on"):
        model_file(NAME)
    hub.mangle = bytes


def test_an_interrupted_download_carries_on_where_it_stopped(hub):
    interrupt_download(hub)
    assert model_file(NAME).read_bytes() == MODEL
    assert hub.bytes_sent == len(MODEL)


def test_a_download_carries_on_after_ctrl_c(hub, monkeypatch):
    def ctrl_c(bar, count):
        raise KeyboardInterrupt

    hub.files[NAME] = MODEL * 50
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tqdm.tqdm.update", ctrl_c)
        model_file(NAME)
    sizes = []
    hub.mangle = lambda body: sizes.append(len(body)) or body
    assert model_file(NAME).read_bytes() == hub.files[NAME]
    assert sizes[-1] < len(hub.files[NAME])


@pytest.mark.parametrize("fault", [429, 503, "hang up"])
@pytest.mark.parametrize("begins", ["GET /api", "HEAD /acme", "GET /acme"])
def test_each_request_outlasts_a_short_outage(hub, begins, fault):
    hub.files["acme/chat/chat-Q8_0.gguf"] = MODEL
    faults = iter([fault] * 3)
    hub.fault = lambda method, path: f"{method} {path}".startswith(begins) and next(faults, None)
    assert model_file("acme/chat:Q8_0").read_bytes() == MODEL
    assert len(hub.pauses) == 3


def test_any_number_of_cuts_is_survived_while_each_brings_something(hub):
    hub.files[NAME] = MODEL
    hub.mangle = lambda body: body[:4000]
    assert model_file(NAME).read_bytes() == MODEL
    assert hub.bytes_sent == len(MODEL)


def test_a_mirror_that_always_breaks_at_the_same_place_is_given_up(hub):
    hub.files[NAME] = MODEL
    hub.mangle, hub.resumes = lambda body: body[:4000], False
    with pytest.raises(EmbeddedUnavailable, match="keeps breaking"):
        model_file(NAME)


@pytest.fixture
def pinned(hub, monkeypatch):
    pin = Pin("a" * 40, {"chat.gguf": hashlib.sha256(MODEL).hexdigest()})
    monkeypatch.setitem(PINS, "acme/chat", pin)
    return f"acme/chat@{pin.revision}/chat.gguf"


def test_the_pinned_revision_is_taken_when_main_has_moved(hub, pinned):
    hub.files = {pinned: MODEL, NAME: MODEL + b"newer"}
    assert model_file(NAME).read_bytes() == MODEL


@pytest.mark.parametrize("added", [b"", b"newer"])
def test_a_mirror_with_only_main_gives_a_model_and_a_warning_if_it_differs(
    hub, pinned, caplog, added
):
    hub.files[NAME] = MODEL + added
    assert model_file(NAME).read_bytes() == MODEL + added
    assert ("not the file that Rogue was tested with" in caplog.text) == bool(added)


def test_a_mirror_that_cannot_resume_still_gives_a_whole_file(hub):
    interrupt_download(hub)
    hub.resumes = False
    assert model_file(NAME).read_bytes() == MODEL


def test_halves_of_two_uploads_are_never_joined(hub):
    interrupt_download(hub)
    hub.files[NAME] = b"GGUF" + MODEL[::-1]
    assert model_file(NAME).read_bytes() == hub.files[NAME]


def test_a_damaged_download_is_thrown_out(hub):
    hub.files[NAME] = MODEL
    hub.mangle = lambda body: body[:-1] + b"!"
    with pytest.raises(EmbeddedUnavailable, match="damaged"):
        model_file(NAME)
    hub.mangle = bytes
    assert model_file(NAME).read_bytes() == MODEL


@pytest.mark.parametrize("name", [NAME, "acme/chat", "acme/chat:Q8_0"])
def test_with_no_network_and_no_model_it_says_what_to_do(hub, name):
    hub.unplug()
    with pytest.raises(EmbeddedUnavailable, match=r"(?s)cannot be reached.*OPENAI_BASE_URL"):
        model_file(name)


def test_a_quantisation_is_chosen_by_name(hub):
    for file in ("mmproj-F16", "chat-model-BF16", "chat-model-F16", "chat-model-Q4_K_M"):
        hub.files[f"acme/chat-GGUF/{file}.gguf"] = MODEL
    assert model_file("acme/chat-GGUF:f16").name == "chat-model-F16.gguf"
    assert model_file("acme/chat-GGUF").name == "chat-model-Q4_K_M.gguf"
    with pytest.raises(EmbeddedUnavailable, match=r"no Q2_K file; it has chat-model-BF16\.gguf"):
        model_file("acme/chat-GGUF:Q2_K")


def test_a_split_model_comes_with_all_its_parts(hub):
    parts = [f"big-Q8_0-0000{number}-of-00002.gguf" for number in (1, 2)]
    hub.files = {f"acme/big/{part}": MODEL for part in parts}
    first = model_file("acme/big:Q8_0")
    assert first.name == parts[0]
    assert first.with_name(parts[1]).is_file()


@pytest.mark.parametrize(
    "name",
    [
        *("llama3", "/no/such.gguf", "models/typo.gguf", "../up/x.gguf", "a/b/../../x.gguf"),
        "~models/slash-forgotten.gguf",
    ],
)
def test_a_name_that_is_nothing_is_refused_without_asking_the_hub(hub, name):
    with pytest.raises(EmbeddedUnavailable, match="neither a file nor a hub name"):
        model_file(name)


def test_a_path_that_cannot_be_looked_up_is_explained(tmp_path):
    with pytest.raises(EmbeddedUnavailable, match="cannot be read"):
        model_file(str(tmp_path / ("x" * 300)))


def test_an_unknown_hub_name_is_named(hub):
    with pytest.raises(EmbeddedUnavailable, match="does not offer acme/typo"):
        model_file("acme/typo")


def test_a_file_must_be_a_gguf(tmp_path):
    path = tmp_path / "my model.gguf"
    path.write_text("<html>Please sign in</html>")
    with pytest.raises(EmbeddedUnavailable, match="not a GGUF"):
        model_file(str(path))
    path.write_bytes(MODEL)
    assert model_file(str(path)) == path.resolve()


def publish_checkpoint(hub, tensors, repo="acme/chat", **config):
    """One safetensors shard for each tensor."""
    sizes = ("hidden_size", "intermediate_size", "max_position_embeddings")
    files = {
        "config.json": {
            **dict.fromkeys(sizes, 32),
            "model_type": "llama",
            "num_hidden_layers": 1,
            "num_attention_heads": 8,
            "num_key_value_heads": 2,
            "rms_norm_eps": 1e-5,
            "vocab_size": 3,
            **config,
        },
        "tokenizer.json": {
            "model": {"type": "BPE", "vocab": {"a": 0, "aa": 1}, "merges": [["a", "a"]]},
            "pre_tokenizer": {"type": "ByteLevel"},
            "added_tokens": [{"id": 2, "content": "<end>", "special": True}],
        },
        "tokenizer_config.json": {"chat_template": "{{ messages }}", "eos_token": "<end>"},
        "model.safetensors.index.json": {"weight_map": {name: name for name in tensors}},
    }
    hub.files = {f"{repo}/{name}": json.dumps(body).encode() for name, body in files.items()}
    for name, tensor in tensors.items():
        entry = {"dtype": "F16", "shape": tensor.shape, "data_offsets": [0, tensor.size * 2]}
        header = json.dumps({name: entry}).encode()
        hub.files[f"{repo}/{name}"] = (
            len(header).to_bytes(8, "little") + header + tensor.astype("<f2").tobytes()
        )


def test_conversion_interleaves_each_key_head_and_leaves_no_download_behind(hub, settings):
    rows = np.arange(8.0).repeat(32).reshape(8, 32)
    publish_checkpoint(hub, {f"model.layers.0.self_attn.{x}_proj.weight": rows for x in "kv"})
    order = {
        tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type)[:, 0].round().tolist()
        for tensor in gguf.GGUFReader(model_file("acme/chat")).tensors
    }
    assert order == {
        "blk.0.attn_k.weight": [0, 2, 1, 3, 4, 6, 5, 7],
        "blk.0.attn_v.weight": [0, 1, 2, 3, 4, 5, 6, 7],
    }
    assert not list(settings.ROGUE_CACHE_DIR.rglob("*.weight"))


def test_another_architecture_is_refused_before_its_weights_are_downloaded(hub):
    publish_checkpoint(hub, {"lm_head.weight": np.zeros((999, 32))}, model_type="gemma")
    with pytest.raises(EmbeddedUnavailable, match=r"gemma.*GGUF"):
        model_file("acme/chat")
    assert hub.bytes_sent < 2000


@pytest.fixture
def default_on_hub(hub):
    """Both forms of the default model. Its chat template has a file of its own."""
    tensors = {"model.embed_tokens.weight": np.ones((3, 32))}
    publish_checkpoint(hub, tensors, DEFAULT_MODEL, model_type="smollm3")
    hub.files[f"{DEFAULT_MODEL}/tokenizer_config.json"] = b'{"eos_token": "<end>"}'
    hub.files[f"{DEFAULT_MODEL}/chat_template.jinja"] = b"{{ messages }} and so on"
    hub.files[READY_MADE] = MODEL


def test_the_default_is_the_published_gguf_where_the_hub_serves_it(hub, default_on_hub):
    assert model_file(DEFAULT_MODEL).read_bytes() == MODEL
    assert hub.bytes_sent == len(MODEL)


@pytest.mark.parametrize("refusal", [403, 404])
def test_the_default_is_converted_where_the_hub_refuses_the_gguf(hub, default_on_hub, refusal):
    hub.fault = lambda method, path: "GGUF" in path and refusal
    path = model_file(DEFAULT_MODEL)
    fields = gguf.GGUFReader(path).fields
    assert path.name == "SmolLM3-3B.gguf"
    assert fields["general.architecture"].contents() == "smollm3"
    assert fields["tokenizer.ggml.pre"].contents() == "smaug-bpe"
    assert fields["tokenizer.chat_template"].contents() == "{{ messages }} and so on"


@pytest.mark.parametrize("fault", [429, 503, "hang up"])
def test_an_outage_starts_no_conversion(hub, default_on_hub, fault):
    hub.fault = lambda method, path: "GGUF" in path and fault
    with pytest.raises(EmbeddedUnavailable, match="start again"):
        model_file(DEFAULT_MODEL)
    assert all("GGUF" in request for request in hub.requests)


def test_a_checkpoint_with_no_chat_template_is_refused(hub):
    publish_checkpoint(hub, {})
    hub.files["acme/chat/tokenizer_config.json"] = b"{}"
    with pytest.raises(EmbeddedUnavailable, match="no chat template"):
        model_file("acme/chat")


def test_a_site_with_the_former_default_is_told_once_before_the_download(
    hub, settings, tmp_path, capsys
):
    settings.ROGUE_MODEL, settings.ROGUE_DATA_DIR = "", tmp_path
    publish_checkpoint(hub, {"model.embed_tokens.weight": np.ones((3, 32))}, FORMER_DEFAULT)
    advice = f"ROGUE_MODEL={FORMER_DEFAULT}"

    def said_at_start():
        with pytest.raises(EmbeddedUnavailable):
            model_file(DEFAULT_MODEL)
        return capsys.readouterr().err

    assert advice not in said_at_start()
    former = model_file(FORMER_DEFAULT)
    capsys.readouterr()
    said = said_at_start()
    assert said.index(advice) < said.index("Fetching")
    assert advice not in said_at_start()
    hub.unplug()
    assert model_file(FORMER_DEFAULT) == former


def test_weights_are_read_again_only_when_a_part_changes(settings, tmp_path):
    settings.ROGUE_CACHE_DIR = tmp_path / "cache"
    first, second = (tmp_path / f"big-0000{number}-of-00002.gguf" for number in (1, 2))
    first.write_bytes(b"one")
    second.write_bytes(b"two")
    assert weights_hash(first) == hashlib.sha256(b"onetwo").hexdigest()

    written = second.stat().st_mtime_ns
    second.write_bytes(b"TWO")
    os.utime(second, ns=(written, written))
    assert weights_hash(first) == hashlib.sha256(b"onetwo").hexdigest()
    os.utime(second, ns=(written, written + 10**10))
    assert weights_hash(first) == hashlib.sha256(b"oneTWO").hexdigest()


def test_weights_are_hashed_without_a_cache_to_write_to(settings, tmp_path):
    path = settings.ROGUE_CACHE_DIR = tmp_path / "chat.gguf"
    path.write_bytes(MODEL)
    assert weights_hash(path) == hashlib.sha256(MODEL).hexdigest()
