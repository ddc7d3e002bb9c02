//! Decoding, spectrograms, folders and training.

mod decoding;
mod folders;
mod hearing;
mod signals;
mod training;
