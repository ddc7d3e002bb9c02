//! Ranking, the second stage: the candidates in order of their expected amount.

mod features;
mod neighbours;
mod network;
mod similarity;

pub(crate) use self::features::{Context, FEATURES, ItemStatistics};
pub(crate) use self::network::{Ranker, new_tower};
