//! The command, end to end.

mod auto;
mod caption;
mod columns;
mod defaults;
mod degenerate;
mod evaluate;
mod files;
mod foreign;
mod image;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod linear;
mod mlp;
mod nystrom;
mod one_class;
mod perceptron;
mod predict;
mod probability;
mod qp;
mod recommend;
mod report;
mod sandbox;
mod scene;
mod scored;
mod sound;
mod stopping;
mod tables;
mod text;
mod train;
mod tune;
mod usage;
#[cfg(unix)]
mod watched;
