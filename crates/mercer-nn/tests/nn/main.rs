//! Layers, training and files.

mod files;
mod layers;
mod mlp;
mod toy;
mod training;
