//! `mercer recommend`.

mod columns;
mod lists;
mod names;
pub(super) mod sound;
mod table;
mod train;

use std::path::Path;
use std::time::Instant;

use mercer_pipeline::Summary;
use mercer_recommend::{Interactions, Recommender};

use crate::args::recommend::RecommendCommand;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::accept_model;

pub(crate) fn run(command: &RecommendCommand, console: &Console) -> Result<Exit, Error> {
    match command {
        RecommendCommand::Train(args) => return train::run(args, console),
        RecommendCommand::Sound(command) => return sound::run(command, console),
        RecommendCommand::For(args) => lists::for_users(args, console)?,
        RecommendCommand::Similar(args) => lists::similar(args, console)?,
        RecommendCommand::Evaluate(args) => {
            let model = load(&args.model, console)?;
            let like = Some(&model.notes.columns);
            let (rows, _) = table::read(&args.table, &args.columns, like, console)?;
            console.print(&score(&model, &rows, &args.table, args.top, console)?)?;
        }
    }
    Ok(Exit::Success)
}

fn load(path: &Path, console: &Console) -> Result<Recommender, Error> {
    accept_model(path, Recommender::load(path), Recommender::status, console)
}

pub(crate) fn describe(model: &Recommender) -> Summary {
    let (rows, notes) = (model.interactions(), &model.notes);
    let columns = columns::ROLES.iter().zip(&notes.columns);
    let columns =
        columns.fold(Summary::default(), |all, (role, name)| all.with_some(role, name.as_ref()));
    Summary::of("users", rows.users().len())
        .with("items", rows.items().len())
        .with("pairs", rows.pairs())
        .with_some("named_items", Some(notes.names.len()).filter(|&count| count > 0))
        .with("columns", columns)
        .with("dimensions", model.dimensions())
        .with("depth", model.depth())
        .with("stages", 1 + usize::from(model.is_ranked()))
}

fn score(
    model: &Recommender,
    rows: &Interactions,
    file: &Path,
    top: usize,
    console: &Console,
) -> Result<Summary, Error> {
    let (progress, start) = (console.progress("scoring"), Instant::now());
    let found = model.evaluate(rows, top).map_err(|error| Error::in_file(file, error))?;
    drop(progress);
    if found.overlapping_users > 0 {
        console.warn(format_args!(
            "for {} of {} users, training had rows that are no earlier than the held-out ones; \
             their lists are made from the earlier rows alone",
            found.overlapping_users, found.users
        ));
    }
    Ok(Summary::of("test_users", found.users)
        .with("unknown_users", found.unknown_users)
        .with("top", top)
        .with("recall", found.model.recall)
        .with("ndcg", found.model.ndcg)
        .with("amount_share", found.model.amount_share)
        .with_some("first_stage", model.is_ranked().then_some(found.candidates))
        .with("most_popular", found.popularity)
        .with("predict_seconds", start.elapsed().as_secs_f64()))
}
