//! `mercer recommend for` and `similar`.

use mercer_nn::try_par_map;
use mercer_pipeline::Summary;
use mercer_recommend::{Recommender, Request, Scored, Stage};
use serde::Serialize;

use super::load;
use crate::args::recommend::{ForArgs, SimilarArgs};
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::Error;

#[derive(Serialize)]
struct Entry<'a> {
    item: &'a str,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

#[derive(Serialize)]
struct List<'a> {
    user: &'a str,
    stage: Stage,
    items: Vec<Entry<'a>>,
}

fn entries<'a>(model: &'a Recommender, items: &[Scored]) -> Vec<Entry<'a>> {
    let entry = |&Scored { item, score }: &Scored| {
        let item = model.interactions().items().get(item);
        Entry { item, score, name: model.notes.names.get(item).map(String::as_str) }
    };
    items.iter().map(entry).collect()
}

pub(super) fn for_users(args: &ForArgs, console: &Console) -> Result<(), Error> {
    let destination =
        Destination::of(args.list.output.as_deref(), &[&args.list.model], row_formats(console))?;
    let model = load(&args.list.model, console)?;
    let known = model.interactions().users();
    for user in args.users.iter().filter(|user| known.find(user).is_none()) {
        console
            .warn(format_args!("the model has no user {user:?}; these are the most popular items"));
    }
    let users: Vec<_> = match args.all {
        true => known.iter().collect(),
        false => args.users.iter().map(String::as_str).collect(),
    };
    let (count, includes_known) = (args.list.top, args.include_known);
    let list = |user| {
        let list =
            model.recommend(user, Request { count, includes_known, ..Request::default() })?;
        Ok::<_, Error>(List { user, stage: list.stage, items: entries(&model, &list.items) })
    };
    let progress = console.progress("recommending");
    let lists = try_par_map(users, list)?;
    drop(progress);

    if console.json {
        return destination.write_json(&std::collections::BTreeMap::from([("lists", lists)]));
    }
    let has_users = args.users.len() != 1 || destination.file().is_some();
    let rows = lists.iter().flat_map(|list| list.items.iter().map(|entry| (list.user, entry)));
    write(&destination, &model, has_users, rows)
}

pub(super) fn similar(args: &SimilarArgs, console: &Console) -> Result<(), Error> {
    let destination =
        Destination::of(args.list.output.as_deref(), &[&args.list.model], row_formats(console))?;
    let model = load(&args.list.model, console)?;
    let fault = |cause| Error::in_file(&args.list.model, cause);
    let item = identify(&model, &args.item).map_err(fault)?;
    let items = model.similar(item, args.list.top);
    let items =
        entries(&model, &items.ok_or_else(|| fault(format!("{item:?} has no interactions")))?);
    match console.json {
        true => destination.write_json(&Summary::of("item", item).with("items", items)),
        false => write(&destination, &model, false, items.iter().map(|entry| ("", entry))),
    }
}

/// The ID of the item that has this ID or, in any letter case, this name.
fn identify<'a>(model: &'a Recommender, text: &'a str) -> Result<&'a str, String> {
    if model.interactions().items().find(text).is_some() {
        return Ok(text);
    }
    let wanted = text.to_lowercase();
    let named = model.notes.names.iter().filter(|(_, name)| name.to_lowercase() == wanted);
    match named.map(|(id, _)| id).take(2).collect::<Vec<_>>()[..] {
        [] => Err(format!("it has no item {text:?}")),
        [only] => Ok(only),
        [one, other, ..] => {
            Err(format!("both {one:?} and {other:?} are called {text:?}; give an ID"))
        }
    }
}

/// A row for each entry, under a header if they go to a file.
fn write<'a>(
    destination: &Destination,
    model: &Recommender,
    has_users: bool,
    entries: impl Iterator<Item = (&'a str, &'a Entry<'a>)>,
) -> Result<(), Error> {
    let header = destination.file().map(|_| ["user", "item", "score", "name"].map(String::from));
    let rows = entries.map(|(user, entry)| {
        [user, entry.item, &entry.score.to_string(), entry.name.unwrap_or("")].map(String::from)
    });
    let (first, end) = (usize::from(!has_users), if model.notes.names.is_empty() { 3 } else { 4 });
    destination
        .write_rows(header.into_iter().chain(rows).map(|row| row.into_iter().take(end).skip(first)))
}
