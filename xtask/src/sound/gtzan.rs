//! Held-out GTZAN tracks, ranked by the command for listeners who are simulated from the genres.
//!
//! Each genre has tracks 0 to 9, but that jazz has 11 and 12 for 3 and 9.
//! Settings are chosen without the test tracks.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::CLIPS;
use crate::command::{mercer, number};
use crate::data::Data;
use crate::workspace;

const GENRES: [&str; 10] =
    ["blues", "classical", "country", "disco", "hiphop", "jazz", "metal", "pop", "reggae", "rock"];
const TEST: [usize; 3] = [2, 5, 8];

/// Tracks are numbered 10 × genre + number.
struct Listener {
    favourites: [usize; 2],
    plays: [u32; 100],
}

/// Each has one or two favourite genres, and plays 60% of their tracks and 1% of the others.
fn listeners() -> Vec<Listener> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let listener = |_| {
        let first = random.random_range(0..10_usize);
        let favourites =
            [first, if random.random_bool(0.5) { first } else { random.random_range(0..10) }];
        let plays = std::array::from_fn(|track| {
            let chance = if favourites.contains(&(track / 10)) { 0.6 } else { 0.01 };
            if random.random_bool(chance) { random.random_range(1..=10) } else { 0 }
        });
        Listener { favourites, plays }
    };
    (0..1000).map(listener).collect()
}

fn name(track: usize) -> String {
    let number = match (GENRES[track / 10], track % 10) {
        ("jazz", 3) => 11,
        ("jazz", 9) => 12,
        (_, number) => number,
    };
    format!("{}.{number:05}", GENRES[track / 10])
}

/// Over the listeners who played some of the `tracks`, by counting pairs.
fn mean_auc(listeners: &[Listener], tracks: &[usize], score: impl Fn(usize, usize) -> f64) -> f64 {
    let auc = |(user, listener): (usize, &Listener)| {
        let (played, others): (Vec<usize>, Vec<usize>) =
            tracks.iter().partition(|&&it| listener.plays[it] > 0);
        let pairs = played.iter().flat_map(|&a| others.iter().map(move |&b| (a, b)));
        let wins = pairs
            .map(|(a, b)| f64::from(score(user, a).total_cmp(&score(user, b)) as i8 + 1) / 2.0);
        (!played.is_empty()).then(|| wins.sum::<f64>() / (played.len() * others.len()) as f64)
    };
    let all: Vec<_> = listeners.iter().enumerate().filter_map(auc).collect();
    all.iter().sum::<f64>() / all.len() as f64
}

/// A short training on one of the folds, with the test tracks nowhere to be seen.
pub(super) fn validation(data: &Data) -> Result<String> {
    score(data, &[3, 7, 9], &TEST, &["--epochs", "15"])
}

pub(super) fn test(data: &Data) -> Result<String> {
    score(data, &TEST, &[], &[])
}

/// The tracks whose numbers are `held_out` are left out of the table too, so the command never meets
/// their plays, and the AUC is measured here.
fn score(data: &Data, held_out: &[usize], unused: &[usize], flags: &[&str]) -> Result<String> {
    let (clips, work, listeners) = (data.unpack(CLIPS)?, tempfile::tempdir()?, listeners());
    let is_known =
        |track: usize| !held_out.contains(&(track % 10)) && !unused.contains(&(track % 10));
    let mut table = String::from("user,track,plays\n");
    for (user, listener) in listeners.iter().enumerate() {
        for track in (0..100).filter(|&track| is_known(track) && listener.plays[track] > 0) {
            writeln!(table, "{user},{},{}", name(track), listener.plays[track])?;
        }
    }
    let (plays, path) = (work.path().join("plays.csv"), work.path().join("model"));
    fs::write(&plays, table)?;
    let mut train = mercer("recommend")?;
    train
        .args(["sound", "train", "--validation", "0"])
        .arg(plays)
        .arg(clips.path())
        .arg("-o")
        .arg(&path);
    let printed: Value = workspace::json_from(train.args(flags))?;
    let count = (0..100).filter(|&track| is_known(track)).count();
    ensure!(number(&printed, "training_tracks")? == count as f64, "{printed}");

    let model = mercer_sound::Model::load(&path)?;
    let tracks: Vec<_> = (0..100).filter(|track| held_out.contains(&(track % 10))).collect();
    let mut catalogue = mercer_sound::Catalogue::open(
        &[&clips],
        model.user_factors().items(),
        Some(model.naming()),
    )?;
    catalogue.files.retain(|id, _| tracks.iter().any(|&track| name(track) == *id));
    let decoded = catalogue.decode(&Default::default())?.tracks;
    let mut vector_of = vec![Vec::new(); 100];
    for &track in &tracks {
        let own =
            decoded.iter().find(|it| it.id == name(track)).context("a track was not decoded")?;
        vector_of[track] = model.vectors(std::slice::from_ref(own))?;
    }
    let by_sound = |user: usize, track: usize| {
        let taste = model.user_factors().vector_or_mean(&user.to_string());
        taste.iter().zip(&vector_of[track]).map(|(x, y)| f64::from(x * y)).sum()
    };
    let auc = mean_auc(&listeners, &tracks, by_sound);
    let chance = mean_auc(&listeners, &tracks, |user, track| by_sound((user + 1) % 1000, track));
    let ceiling = mean_auc(&listeners, &tracks, |user, track| {
        listeners[user].favourites.contains(&(track / 10)).into()
    });
    let measured = format!(
        "for simulated listeners, AUC {auc:.3} on {} tracks; with another's taste {chance:.3}; \
         by the true genres {ceiling:.3}; trained in {:.0} s",
        tracks.len(),
        number(&printed, "fit_seconds")?
    );
    ensure!(auc >= 0.70 && (chance - 0.5).abs() < 0.05, measured);
    Ok(measured)
}
