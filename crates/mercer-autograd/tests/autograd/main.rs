//! Every operation, against finite differences and plain loops.

mod gradient_properties;
mod graph;
mod random;
mod refusals;
mod values;
