//! `mercer recommend sound`, and what its subcommands read.

mod lists;
mod train;

use std::path::Path;

use mercer_monitor::Oversight;
use mercer_pipeline::Summary;
use mercer_recommend::{Ids, Interactions};
use mercer_sound::{Catalogue, MAX_SECONDS, Model, Naming, Track};

use super::table;
use crate::args::recommend::sound::{EvaluateArgs, SoundCommand, TracksArgs};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::accept_model;
use crate::watcher::counter;

pub(super) fn run(command: &SoundCommand, console: &Console) -> Result<Exit, Error> {
    match command {
        SoundCommand::Train(args) => return train::run(args, console),
        SoundCommand::For(args) => lists::recommend(args, console)?,
        SoundCommand::Similar(args) => lists::similar(args, console)?,
        SoundCommand::Filters(args) => lists::filters(args, console)?,
        SoundCommand::Evaluate(args) => evaluate(args, console)?,
    }
    Ok(Exit::Success)
}

pub(crate) fn describe(model: &Model) -> Summary {
    Summary::of("users", model.user_factors().users().len())
        .with("items", model.user_factors().items().len())
        .with("training_tracks", model.tracks())
        .with("naming", model.naming().to_string())
        .with("factors", model.factors())
        .with("filters", model.filters())
}

fn evaluate(args: &EvaluateArgs, console: &Console) -> Result<(), Error> {
    let model = load(&args.model, console)?;
    let (plays, _) = table::read(&args.table, &args.columns, None, console)?;
    let naming = args.tracks.naming().unwrap_or(model.naming());
    let mut catalogue = list(&args.tracks, plays.items(), Some(naming), console)?;
    keep_played(&mut catalogue, &plays, &args.table, console)?;
    let tracks = decode(&catalogue, console)?;
    let items = model.user_factors().items();
    let known = tracks.iter().filter(|track| items.find(&track.id).is_some()).count();
    if known > 0 {
        console.warn(format_args!(
            "{known} of these tracks were in training's table, which flatters the score"
        ));
    }
    console.print(&score(&model, &plays, &tracks, console)?)
}

fn score(
    model: &Model,
    plays: &Interactions,
    tracks: &[Track],
    console: &Console,
) -> Result<Summary, Error> {
    let auc = model.auc(plays, tracks)?;
    if auc.is_none() {
        console
            .warn("there is no AUC: no user played some of the tracks to be scored and not others");
    }
    Ok(Summary::of("test_tracks", tracks.len())
        .with("test_users", auc.map_or(0, |auc| auc.users))
        .with("auc", auc.map(|auc| auc.mean)))
}

fn load(path: &Path, console: &Console) -> Result<Model, Error> {
    accept_model(path, Model::load(path), Model::status, console)
}

fn list(
    args: &TracksArgs,
    items: &Ids,
    naming: Option<Naming>,
    console: &Console,
) -> Result<Catalogue, Error> {
    let catalogue = Catalogue::open(&args.sounds, items, naming)?;
    console.warn_of_skipped("stray file", &catalogue.strays);
    Ok(catalogue)
}

fn files(catalogue: &Catalogue) -> impl Iterator<Item = &Path> {
    catalogue.files.values().flatten().map(AsRef::as_ref)
}

/// Leaves only the tracks that the table has.
fn keep_played(
    catalogue: &mut Catalogue,
    plays: &Interactions,
    table: &Path,
    console: &Console,
) -> Result<(), Error> {
    let (count, first) = (catalogue.files.len(), catalogue.files.keys().next().cloned());
    catalogue.files.retain(|id, _| plays.items().find(id).is_some());
    let (kept, naming) = (catalogue.files.len(), catalogue.naming);
    if kept == 0 {
        let (item, track) = (plays.items().get(0), first.unwrap_or_default());
        let cause = format!(
            "no sound is named for one of its items: it has {item:?}, where they have {track:?}; see --naming and --item"
        );
        return Err(Error::in_file(table, cause));
    }
    let items = plays.items().len();
    console.note(format_args!(
        "{kept} of {count} tracks are among the table's {items} items (--naming {naming})"
    ));
    Ok(())
}

fn decode(catalogue: &Catalogue, console: &Console) -> Result<Vec<Track>, Error> {
    let progress = console.progress("decoding");
    let observer = Some(counter("files", &progress));
    let decoded = catalogue.decode(&Oversight { observer, ..Oversight::default() })?;
    drop(progress);
    decoded.faults.iter().for_each(|fault| console.warn(format_args!("left out {fault}")));
    for clip in decoded.tracks.iter().flat_map(|track| &track.clips).filter(|it| it.is_truncated())
    {
        let (file, minutes) = (clip.path().display(), MAX_SECONDS / 60);
        console.warn(format_args!("{file}: only its first {minutes} minutes are read"));
    }
    Ok(decoded.tracks)
}
