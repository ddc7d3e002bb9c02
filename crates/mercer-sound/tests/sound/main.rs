//! Decoding, spectrograms, folders and training.

mod decoding;
mod folders;
mod signals;
mod spectrograms;
mod training;
