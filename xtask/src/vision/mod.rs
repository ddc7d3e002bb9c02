//! Classifying, labelling and captioning images. The rows that time each architecture are with the other networks'.

pub(crate) mod captions;
pub(crate) mod conformance;
pub(crate) mod scenes;
pub(crate) mod transfer;
