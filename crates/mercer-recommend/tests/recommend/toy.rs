//! Small tables whose right answers are known.

use mercer_recommend::{Interactions, Log, Recommender, Repeats, Request, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub(crate) type Row<'a> = (&'a str, &'a str, f64, Option<f64>);

pub(crate) fn table(rows: &[Row<'_>], repeats: Repeats) -> Interactions {
    let mut log = Log::default();
    rows.iter().for_each(|&(user, item, amount, time)| log.add(user, item, amount, time).unwrap());
    log.finish(repeats).unwrap()
}

pub(crate) fn small() -> Settings {
    Settings { dimensions: 16, epochs: Some(5), is_ranked: false, ..Settings::default() }
}

pub(crate) fn fit(settings: &Settings, log: Log) -> Recommender {
    settings.fit(log.finish(Repeats::Add).unwrap()).unwrap().model
}

/// The items of a list, whose IDs are numbers, with their scores.
pub(crate) fn list(model: &Recommender, user: &str, request: Request) -> Vec<(usize, f32)> {
    let (items, ids) =
        (model.recommend(user, request).unwrap().items, model.interactions().items());
    items.iter().map(|it| (ids.get(it.item).parse().unwrap(), it.score)).collect()
}

/// User u has item u and the seven that follow it on a ring of 40, one each day.
pub(crate) fn ring() -> Log {
    let mut log = Log::default();
    for (user, day) in (0..200).flat_map(|user| (0..8).map(move |day| (user, day))) {
        log.add(&user.to_string(), &((user + day) % 40).to_string(), 1.0, Some(day.into()))
            .unwrap();
    }
    log
}

pub(crate) const LOTTERY_ITEMS: usize = 120;

pub(crate) fn mean_amount(item: usize) -> f64 {
    [10.0, 30.0][item % 2]
}

/// User u has 10 + u % 30 items, all equally likely, with amounts about [`mean_amount`].
pub(crate) fn lottery(users: usize) -> Log {
    let (mut log, mut random) = (Log::default(), Xoshiro256PlusPlus::seed_from_u64(0));
    let mut items = Vec::from_iter(0..LOTTERY_ITEMS);
    for user in 0..users {
        items.shuffle(&mut random);
        for &item in &items[..10 + user % 30] {
            let amount = mean_amount(item) * random.random_range(0.5..1.5);
            log.add(&user.to_string(), &item.to_string(), amount, None).unwrap();
        }
    }
    log
}
