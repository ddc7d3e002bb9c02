//! Quadratic programs, against known solutions and a naive judge.

mod hard_cases;
mod known;
mod properties;
