//! Quadratic programs, against known solutions and a naive judge.

mod exact;
mod hard_cases;
mod known;
mod optimality;
mod planted;
mod planted_properties;
mod properties;
