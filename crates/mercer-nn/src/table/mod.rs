//! A network made for tables: embeddings of numbers, categories and terms, under dense layers.
//!
//! One member is trained on each split of a cross-validation. They train together, and all stop at
//! the round in which their total held-out loss is least. That one choice is all that the held-out
//! rows decide, so their scores remain an honest estimate. `mercer-blend` makes an estimator of it.

mod effects;
mod embeddings;
mod encoding;
mod frame;
mod initial;
mod layers;
mod learner;
mod model;
mod network;
mod response;

pub use effects::{Effect, MainEffects};
pub use encoding::{Basis, Encoding, Lookups};
pub use frame::{Column, Frame, Variable};
pub use model::TableNetworkModel;
pub use network::{CrossFit, TableNetwork};
pub use response::Response;
