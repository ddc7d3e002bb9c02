//! The flags that say how to read a table of user-item interactions.
use mercer_recommend::Repeats;

use crate::args::FormatArgs;
use crate::args::values::flag;

#[derive(clap::Args)]
#[command(next_help_heading = "Columns, by name or by number from 1")]
pub(crate) struct TableArgs {
    /// The user [default: one called user, userId, customer or the like]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) user: Option<String>,

    /// The item [default: one called item, movieId, product or the like]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) item: Option<String>,

    /// The rating or count, or `none` [default: one called rating, plays, seconds or the like]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) amount: Option<String>,

    /// The time, or `none` [default: one called timestamp, date or the like]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) time: Option<String>,

    /// What rows with the same user and item mean [default: replace for ratings, or else add]
    #[arg(long, value_name = "HOW")]
    repeats: Option<RepeatsFlag>,

    #[command(flatten)]
    pub(crate) format: FormatArgs,
}

flag!(RepeatsFlag for Repeats:
    /// Their amounts add up
    Add,
    /// The latest stands
    Replace
);

impl TableArgs {
    pub(crate) fn repeats(&self) -> Option<Repeats> {
        self.repeats.map(Into::into)
    }
}
