//! The linear models, judged by closed forms and by naive arithmetic.

mod data;
mod decisions;
mod hard_cases;
mod known_answers;
mod limits;
mod naive;
mod properties;
mod refusals;
mod tall;
