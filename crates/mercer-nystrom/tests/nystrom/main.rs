//! The machines against closed forms and a plain Newton's method.

mod answers;
mod hard_cases;
mod plain;
