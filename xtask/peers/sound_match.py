"""librosa's mel-spectrograms, and one signal as libsndfile writes it in many ways."""

import json
import sys
from pathlib import Path

import librosa
import numpy as np
import soundfile
from numpy.typing import NDArray

RATE, SECONDS = 16_000, 8
# Each encoding's ending, its error's largest share of the signal's power, and its rates.
ANY_RATE = (7_350, 8_000, 11_025, 16_000, 22_050, 37_801, 44_100, 48_000, 96_000)
MP3_RATES = (8_000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000)
ENCODINGS = [
    ("wav", "PCM_16", 1e-7, ANY_RATE),
    ("wav", "PCM_24", 1e-7, (44_101, 384_000)),
    ("wav", "PCM_32", 1e-7, (44_100,)),
    ("wav", "FLOAT", 1e-7, (44_100,)),
    ("wav", "DOUBLE", 1e-7, (44_100,)),
    ("wav", "PCM_U8", 3e-3, (8_000,)),
    ("wav", "ULAW", 3e-3, (8_000,)),
    ("wav", "ALAW", 3e-3, (8_000,)),
    ("flac", "PCM_16", 1e-7, ANY_RATE),
    ("flac", "PCM_24", 1e-7, (192_000,)),
    ("ogg", "VORBIS", 1e-2, ANY_RATE),
    ("mp3", "MPEG_LAYER_III", 1e-2, MP3_RATES),
]


def signal(rate: int) -> NDArray[np.float64]:
    """A note and a sweep from 200 to 2,600 Hz, which swell and fade."""
    time = np.arange(SECONDS * rate) / rate
    waves = np.sin(2 * np.pi * 440 * time) + np.sin(2 * np.pi * (200 + 150 * time) * time)
    return np.asarray(0.3 * waves * np.sin(np.pi * time / SECONDS))


def formats(folder: Path) -> None:
    signal(RATE).tofile(folder / "exact")
    written = []
    for ending, subtype, tolerance, rates in ENCODINGS:
        for number, rate in enumerate(rates):
            # The channels differ, and their mean is the signal.
            gains = [[1.5, 0.5], [1.0], [1.5, 0.5, 1.0, 1.25, 0.75]][
                number % (3 - (ending == "mp3"))
            ]
            path = folder / f"{subtype}-{rate}-{len(gains)}.{ending}"
            soundfile.write(path, np.outer(signal(rate), gains), rate, subtype)
            written.append({"path": str(path), "tolerance": tolerance})
    print(json.dumps(written))


def mel(plans: list[list[int]], path: Path) -> None:
    sources = {
        "same": np.fromfile(path.with_suffix(".samples"), "f4"),
        "own": soundfile.read(path, dtype="float32")[0],
    }
    for source, samples in sources.items():
        for number, (rate, length, hop, bands) in enumerate(plans):
            power = librosa.feature.melspectrogram(
                y=samples, sr=rate, n_fft=length, hop_length=hop, n_mels=bands
            )
            power.T.astype("f8").tofile(path.with_suffix(f".{source}{number}"))


def main(task: str, first: str, *paths: str) -> None:
    if task == "formats":
        formats(Path(first))
    for path in paths:
        mel(json.loads(first), Path(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
