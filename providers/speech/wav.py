import io
import re
import wave

from providers.speech.errors import SpeechUnavailable

# Over a minute of 48 kHz speech; one piece takes some 15 seconds.
MAX_BYTES = 8_000_000
# What may follow the samples, such as LIST or "id3 ". Its own length is under 16 MB.
_CHUNK_NAME = re.compile(rb"[\w ]{4}...\0", re.DOTALL)


def from_pcm(samples: bytes, rate: int) -> bytes:
    """A WAV file of 16-bit mono samples."""
    if len(samples) < 2:
        raise SpeechUnavailable("The voice gave no audio.")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples[: len(samples) // 2 * 2])
    return file.getvalue()


def with_true_lengths(audio: bytes) -> bytes:
    """A server that streams a WAV knows no lengths, and writes zero, the maximum or a guess."""
    if audio[:4] != b"RIFF" or audio[8:12] != b"WAVE":
        raise SpeechUnavailable("The speech endpoint answered with something other than WAV.")
    chunk, has_format = 12, False
    while (body := chunk + 8) < len(audio):
        size = int.from_bytes(audio[chunk + 4 : body], "little")
        has_format |= audio[chunk : chunk + 4] == b"fmt "
        if has_format and audio[chunk : chunk + 4] == b"data":
            is_true = size and _CHUNK_NAME.match(audio, min(body + size + size % 2, len(audio)))
            samples = audio[body : body + size] if is_true else audio[body:]
            rest = audio[8 : chunk + 4] + len(samples).to_bytes(4, "little") + samples
            return b"RIFF" + len(rest).to_bytes(4, "little") + rest
        chunk = body + size + size % 2
    raise SpeechUnavailable("The speech endpoint gave no audio.")


def check_size(audio: bytes | bytearray) -> None:
    if len(audio) > MAX_BYTES:
        raise SpeechUnavailable(f"The speech endpoint sent over {MAX_BYTES:,} bytes for one piece.")
