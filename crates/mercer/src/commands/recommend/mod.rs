//! `mercer recommend`.

mod columns;
mod table;

use crate::args::recommend::RecommendCommand;
use crate::console::Console;
use crate::error::{Error, Exit};

pub(crate) fn run(command: &RecommendCommand, _console: &Console) -> Result<Exit, Error> {
    match *command {}
}
