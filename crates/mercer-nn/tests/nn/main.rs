//! Layers, training and files.

mod files;
mod layers;
mod toy;
mod training;
