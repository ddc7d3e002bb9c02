//! Recommenders: their lists on MovieLens and Last.fm, and the speed of the search for the top items.

pub(crate) mod factorisation;
pub(crate) mod quality;
mod sets;
pub(crate) mod top;
