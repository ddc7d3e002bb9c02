//! The flags of `mercer recommend`.

mod table;

use clap::Subcommand;

pub(crate) use self::table::TableArgs;

#[derive(Subcommand)]
pub(crate) enum RecommendCommand {}
