//! The models against closed forms and a naive judge of their own.

mod data;
mod decisions;
mod hard_cases;
mod judge;
mod known_answers;
mod limits;
mod nu_properties;
mod probability_properties;
mod properties;
mod qp_properties;
mod refusals;
mod search;
mod wide;
