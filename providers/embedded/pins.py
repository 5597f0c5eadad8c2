"""The revisions on the hub that Rogue was tested with, and the SHA-256 of their large files."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pin:
    revision: str
    files: dict[str, str]


PINS = {
    "HuggingFaceTB/SmolLM3-3B": Pin(
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        {
            "model-00001-of-00002.safetensors": (
                "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"
            ),
            "model-00002-of-00002.safetensors": (
                "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"
            ),
            "tokenizer.json": "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
        },
    ),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Pin(
        "31b70e2e869a7173562077fd711b654946d38674",
        {"model.safetensors": "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"},
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Pin(
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        {"model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
    ),
    "rhasspy/piper-voices": Pin(
        "787e2bde51f316fdd6727dbe37b765f37c766413",
        {
            "en/en_US/john/medium/en_US-john-medium.onnx": (
                "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"
            ),
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx": (
                "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
            ),
        },
    ),
}
