//! The two-stage recommender, from rows to lists.

mod files;
mod lists;
mod rows;
mod toy;
