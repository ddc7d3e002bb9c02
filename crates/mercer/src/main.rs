//! The `mercer` command: arguments, progress and printing. `docs/command/` describes it.
#![forbid(unsafe_code)]

mod advice;
mod args;
mod commands;
mod console;
mod destination;
mod error;
mod file_format;
mod hub;
mod input;
mod interrupt;
mod output;
mod page;
mod spreadsheet;
mod text;
mod watcher;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Args, Command};
use crate::console::Console;
use crate::error::{Error, Exit};

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) => return console::explain_usage(&error),
    };
    let console = Console { quiet: args.quiet, json: args.json };
    let exit = match run(&args, &console) {
        Ok(exit) => exit,
        Err(Error::Interrupted) => Exit::Interrupted,
        Err(error) => {
            console.error(&error);
            if matches!(error, Error::Usage(_)) { Exit::Usage } else { Exit::Failure }
        }
    };
    ExitCode::from(exit as u8)
}

fn run(args: &Args, console: &Console) -> Result<Exit, Error> {
    interrupt::listen()?;
    input::silence_parquet_panics();
    // Zero leaves the choice to rayon.
    rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, usize::from))
        .build_global()?;
    match &args.command {
        Command::Train(args) => commands::train::run(args, None, console),
        Command::Tune(args) => commands::train::run(&args.train, Some(args.tuner()), console),
        Command::Predict(args) => commands::predict::run(args, console),
        Command::Evaluate(args) => commands::evaluate::run(args, console),
        Command::Inspect(args) => commands::inspect::run(args, console),
        Command::Qp(args) => commands::qp::run(args, console),
        Command::Image(command) => commands::image::run(command, console),
        Command::Scene(command) => commands::scene::run(command, console),
        Command::Caption(command) => commands::caption::run(command, console),
        Command::Recommend(command) => commands::recommend::run(command, console),
        Command::Text(command) => commands::text::run(command, console),
        Command::Completions { shell } => commands::completions::run(*shell),
    }
}
