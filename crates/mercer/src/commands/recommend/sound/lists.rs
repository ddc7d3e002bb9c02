//! The subcommands that list tracks.

use std::path::Path;

use mercer_pipeline::Summary;
use mercer_recommend::Scored;
use mercer_sound::{Clip, Model, Peak, Track};
use mercer_store::is_among;

use super::{decode, files, list, load};
use crate::args::recommend::sound::{FiltersArgs, ForArgs, ListArgs, SimilarArgs};
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::Error;

const TOP: usize = 10;

/// The first of the `inputs` is the model.
fn open(
    inputs: &[&Path],
    args: &ListArgs,
    console: &Console,
) -> Result<(Model, Vec<Track>, Destination), Error> {
    let model = load(inputs[0], console)?;
    let naming = args.tracks.naming().unwrap_or(model.naming());
    let catalogue = list(&args.tracks, model.user_factors().items(), Some(naming), console)?;
    let inputs: Vec<_> = files(&catalogue).chain(inputs.iter().copied()).collect();
    let destination = Destination::of(args.output.as_deref(), &inputs, row_formats(console))?;
    Ok((model, decode(&catalogue, console)?, destination))
}

pub(super) fn recommend(args: &ForArgs, console: &Console) -> Result<(), Error> {
    let ((model, tracks, destination), user) =
        (open(&[&args.model], &args.list, console)?, &args.user);
    if model.user_factors().vector(user).is_none() {
        console
            .warn(format_args!("training saw no play by {user:?}, so this is for the mean user"));
    }
    let best = model.recommend(user, &tracks, args.list.top.unwrap_or(TOP))?;
    if best.is_empty() {
        console.warn(format_args!("{user:?} has a row for each of these tracks already"));
    }
    write(&best, &tracks, &destination, console)
}

pub(super) fn similar(args: &SimilarArgs, console: &Console) -> Result<(), Error> {
    let (model, tracks, destination) = open(&[&args.model, &args.track], &args.list, console)?;
    let has_file =
        |track: &&Track| track.clips.iter().any(|clip| is_among(&args.track, &[clip.path()]));
    let query = match tracks.iter().find(|track| args.track.as_os_str() == &*track.id) {
        Some(track) => track.clone(),
        None if args.track.is_file() => {
            let id = tracks.iter().find(has_file).map(|track| track.id.clone());
            Track { id: id.unwrap_or_default(), clips: vec![Clip::read(&args.track)?] }
        }
        None => {
            let cause =
                format!("it is neither a file nor a track's ID, such as {:?}", tracks[0].id);
            return Err(Error::in_file(&args.track, cause));
        }
    };
    let best = model.similar(&query, &tracks, args.list.top.unwrap_or(TOP))?;
    write(&best, &tracks, &destination, console)
}

fn write(
    best: &[Scored],
    tracks: &[Track],
    destination: &Destination,
    console: &Console,
) -> Result<(), Error> {
    let id = |it: &Scored| tracks[it.item as usize].id.clone();
    if console.json {
        let entries = best.iter().map(|it| Summary::of("item", id(it)).with("score", it.score));
        return destination.write_json(&Summary::of("items", Vec::from_iter(entries)));
    }
    let header = destination.file().map(|_| ["item", "score"].map(String::from));
    destination
        .write_rows(header.into_iter().chain(best.iter().map(|it| [id(it), it.score.to_string()])))
}

pub(super) fn filters(args: &FiltersArgs, console: &Console) -> Result<(), Error> {
    let (model, tracks, destination) = open(&[&args.model], &args.list, console)?;
    let filters = model.peaks(args.layer.into(), &tracks, args.list.top.unwrap_or(3))?;
    let file = |peak: &Peak<'_>| peak.clip.path().to_string_lossy().into_owned();
    if console.json {
        let summary = |peak: &Peak<'_>| {
            let place = Summary::of("item", &peak.track.id).with("file", file(peak));
            place.with("start", peak.start).with("response", peak.response)
        };
        let all =
            Vec::from_iter(filters.iter().map(|peaks| Vec::from_iter(peaks.iter().map(summary))));
        return destination.write_json(&Summary::of("layer", args.layer).with("filters", all));
    }
    let rows = (1..).zip(&filters).flat_map(|(filter, peaks): (usize, _)| {
        peaks.iter().map(move |peak| {
            let Peak { track, start, response, .. } = peak;
            let (response, start) = (format!("{response:.3}"), format!("{start:.1}"));
            [filter.to_string(), response, track.id.clone(), file(peak), start]
        })
    });
    let header = ["filter", "response", "item", "file", "start"].map(String::from);
    destination.write_rows([header].into_iter().chain(rows))
}
