"""Writes the sounds in this folder, with libsndfile, and librosa's spectrogram of one.

sound-1.mercer is the model of `training::low_and_high`, as first saved.
"""

import librosa
import numpy as np
import soundfile

for name, rate, gains in [
    ("chord.flac", 11_027, [1.5, 1.5, 0.0]),
    ("chord.mp3", 44_100, [1.5, 0.5]),
    ("mono.mp3", 22_050, [1.0]),
    ("chord.ogg", 48_001, [1.5, 0.5, 1.25, 0.75]),
]:
    time = np.arange(rate) / rate
    notes = sum(0.2 * np.sin(2 * np.pi * hertz * time) for hertz in (220, 1000, 3100))
    soundfile.write(name, np.outer(notes * np.sin(np.pi * time), gains), rate)

at = np.arange(1000)
saw = (at * at % 251) / 251 - 0.5
power = librosa.feature.melspectrogram(y=saw, sr=22_050, n_fft=256, hop_length=200, n_mels=20)
np.savetxt("librosa.txt", power.T, fmt="%.6e")
