//! The second stage: the candidates in order of the amount that the user is expected to take.

mod audiences;
mod features;
mod nearness;
mod network;

pub(crate) use self::features::{Evidence, FEATURES, Situation};
pub(crate) use self::network::{Ranker, new_tower};
