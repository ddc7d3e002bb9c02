use mercer_recommend::{Interactions, Log, Repeats};

use crate::toy::{Row, table};

#[test]
fn ids_are_text_and_the_order_of_rows_does_not_matter() {
    let mut rows: Vec<Row> =
        vec![("7", "b", 1.0, None), ("007", "B", 2.0, None), ("7", "B", 3.0, None)];
    let found = table(&rows, Repeats::Add);
    assert_eq!(Vec::from_iter(found.users().iter()), ["007", "7"]);
    assert_eq!((found.of(1).items, found.of(1).amounts), (&[0, 1][..], &[3.0, 1.0][..]));
    rows.reverse();
    assert_eq!(table(&rows, Repeats::Add), found);
}

#[test]
fn repeats_add_up_or_the_latest_stands_and_the_time_is_the_first_interaction_s() {
    let rows = [(0.0, 1.0), (5.0, 2.0), (1.0, 9.0), (2.0, 9.0)]
        .map(|(amount, time)| ("u", "a", amount, Some(time)));
    for (repeats, amount) in [(Repeats::Add, 8.0), (Repeats::Replace, 1.5)] {
        let found = table(&rows, repeats);
        assert_eq!((found.of(0).amounts, found.of(0).times), (&[amount][..], Some(&[2.0][..])));
    }
}

#[test]
fn impossible_rows_are_refused() {
    let mut log = Log::default();
    assert!(log.clone().finish(Repeats::Add).is_err());
    for amount in [-1.0, f64::NAN, f64::INFINITY, 1e19] {
        assert!(log.add("u", "a", amount, None).is_err());
    }
    assert!(log.add("u", "a", 1.0, Some(f64::NAN)).is_err());
    log.add("u", "a", 0.0, None).unwrap();
    assert!(log.add("u", "b", 1.0, Some(1.0)).is_err());
}

#[test]
fn the_latest_items_are_held_out_and_tied_ones_stay_together() {
    let split = |times: &[u8]| {
        let rows = times.iter().zip("abcde".split_inclusive(|_| true));
        let rows: Vec<Row> =
            rows.map(|(&time, item)| ("u", item, 1.0, Some(time.into()))).collect();
        let (earlier, latest) = table(&rows, Repeats::Add).hold_out(0.2, 0).unwrap();
        [earlier, latest].map(|part: Interactions| part.of(0).items.to_vec())
    };
    assert_eq!(split(&[5, 1, 2, 3, 4]), [vec![1, 2, 3, 4], vec![0]]);
    assert_eq!(split(&[9, 1, 9, 3, 9]), [vec![1, 3], vec![0, 2, 4]]);
    assert_eq!(split(&[7]), [vec![0], vec![]]);
    assert_eq!(split(&[7; 5]).map(|part| part.len()), [4, 1]);
}
