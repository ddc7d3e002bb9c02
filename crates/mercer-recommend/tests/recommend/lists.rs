use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mercer_monitor::{Oversight, Progress, Status};
use mercer_recommend::{Log, Repeats, Request, Settings, Stage};

use crate::toy::{LOTTERY_ITEMS, fit, list, lottery, mean_amount, ring, small};

/// Nothing but the amounts can be predicted here, so a leak of the labels would show as well.
#[test]
fn the_rankers_odds_are_the_expected_amount() {
    let model = fit(&Settings { is_ranked: true, epochs: Some(2), ..small() }, lottery(2400));
    for length in [12, 20, 28] {
        // A quarter as many again, from among the items that are left.
        let chance = length as f64 / 4.0 / (LOTTERY_ITEMS - length) as f64;
        let request = Request { count: LOTTERY_ITEMS, ..Request::default() };
        let users = (length - 10..300).step_by(30);
        let all: Vec<_> = users.flat_map(|user| list(&model, &user.to_string(), request)).collect();
        let ratio = |&(item, odds): &(usize, f32)| f64::from(odds) / (chance * mean_amount(item));
        let ratios: Vec<_> = all.iter().map(ratio).collect();
        let mean =
            |of: fn(f64) -> f64| ratios.iter().map(|&it| of(it)).sum::<f64>() / all.len() as f64;
        let (bias, error) = (mean(|ratio| ratio - 1.0), mean(|ratio| (ratio - 1.0).abs()));
        assert!(bias.abs() < 0.1 && error < 0.15, "{length} items: bias {bias}, error {error}");
    }
}

#[test]
fn a_list_looks_forward_and_is_made_from_the_past_alone() {
    let mut log = ring();
    for (item, day) in [("0", 0.0), ("1", 1.0), ("2", 2.0), ("25", 3.0), ("26", 4.0)] {
        log.add("twin", item, 1.0, Some(day)).unwrap();
    }
    let (model, request) = (fit(&small(), log), Request::default());
    for user in 0..40 {
        let ahead = (list(&model, &user.to_string(), request)[0].0 + 40 - user) % 40;
        assert!((8..13).contains(&ahead), "user {user}'s best item is {ahead} ahead");
    }
    // The twin parts from user 0 on day 3.
    let at = |user, time| list(&model, user, Request { time, includes_known: true, ..request });
    assert_eq!(at("twin", 3.0), at("0", 3.0));
    assert_ne!(at("twin", 3.5), at("0", 3.5));
}

#[test]
fn the_age_steers_a_list_to_what_is_popular_at_that_time() {
    let mut log = Log::default();
    for user in 0..200 {
        // All begin alike. Most then have item 1, but the latest have item 2.
        let (id, next) = (user.to_string(), ["1", "2"][usize::from(user >= 150)]);
        log.add(&id, "0", 1.0, Some(user.into())).unwrap();
        log.add(&id, next, 1.0, Some(f64::from(user) + 0.5)).unwrap();
    }
    log.add("new", "0", 1.0, Some(0.0)).unwrap();
    let model = fit(&Settings { epochs: Some(20), ..small() }, log);
    let best = |time| list(&model, "new", Request { time, ..Request::default() })[0].0;
    assert_eq!([best(20.0), best(f64::INFINITY)], [1, 2]);
}

#[test]
fn strangers_get_the_most_popular_and_an_amount_of_0_is_only_an_impression() {
    let mut log = ring();
    let rows = [("one", "5", 1.0), ("two", "5", 1.0), ("two", "6", 1.0), ("shy", "5", 0.0)];
    for (user, item, amount) in rows {
        log.add(user, item, amount, Some(0.0)).unwrap();
    }
    let (model, request) = (fit(&small(), log), Request { count: 2, ..Request::default() });
    assert_eq!(list(&model, "stranger", request), [(5, 42.0), (6, 41.0)]);
    assert_eq!(list(&model, "shy", request), [(6, 41.0), (0, 40.0)]);
    assert_eq!(model.recommend("one", request).unwrap().stage, Stage::Candidates);
    assert!(list(&model, "one", request).iter().all(|(item, _)| (6..13).contains(item)));
}

#[test]
fn a_cancelled_fit_keeps_its_first_stage() {
    let starts = AtomicUsize::new(0);
    let stop_the_second = move |progress: &Progress| {
        let is_start = usize::from(progress.iterations == 1);
        match starts.fetch_add(is_start, Relaxed) + is_start {
            2.. => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    };
    let oversight = Oversight { observer: Some(Arc::new(stop_the_second)), ..Oversight::default() };
    let rows = ring().finish(Repeats::Add).unwrap();
    let cut = Settings { is_ranked: true, oversight, ..small() }.fit(rows).unwrap();
    assert_eq!(cut.report.status, Status::Cancelled);
    let whole = fit(&small(), ring());
    assert_eq!(list(&cut.model, "3", Request::default()), list(&whole, "3", Request::default()));
}
