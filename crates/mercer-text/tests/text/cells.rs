use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mercer_text::cells::{Analysis, Property};
use mercer_text::{Corpus, Error, Kind, Settings};

use crate::naive::Naive;
use crate::{KINDS, assert_near, code, drawn, small_model};

/// In `text`, ¶ is a line break and → a tab. Under each character stands its value.
#[track_caller]
fn assert_values(property: Property, [text, expected]: [&str; 2]) {
    let values = property.values(&text.replace('¶', "\n").replace('→', "\t"));
    assert_eq!(values.iter().map(f32::to_string).collect::<String>(), expected);
}

#[test]
#[rustfmt::skip]
fn each_property_is_as_it_is_defined() {
    assert_values(Property::Quotes, [
        r#"a"b\"c\\"d '"' \" “e"” «f» "g¶h¶ ¶i // "j¶k"#,
        r#"0111111100000000001110011001111100000000000"#]);
    assert_values(Property::Comments, [
        r#"// a¶b # c¶#[d] e://f " // " /*/ g¶*/ h/*i"#,
        r#"011100001100000000000000000000111111000000"#]);
    assert_values(Property::Indentation, [
        "a¶  b c¶¶ →d¶→ e¶f",
        "002222222444455550"]);
    assert_values(Property::Position, [
        "aé語¶¶→b",
        "1230012"]);
}

fn pearson(x: &[f64], y: &[f64]) -> f64 {
    let [x, y] = [x, y].map(|all| {
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        all.iter().map(|value| value - mean).collect::<Vec<_>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()
}

#[test]
fn correlations_are_those_of_a_naive_networks_cells() {
    for (kind, pieces) in KINDS.into_iter().zip([200, 5001, 200]) {
        let (model, text) = (small_model(kind), code(pieces, 1));
        // The long text is read in two lanes, and the second starts with no context.
        let second_lane =
            text.char_indices().nth(text.chars().count() / 2).filter(|_| pieces > 200);
        let (start, end) = text.split_at(second_lane.map_or(text.len(), |(place, _)| place));
        let cells = [Naive::new(&model, "").cells(start), Naive::blank(&model).cells(end)].concat();
        for ranking in Analysis::new(&model, &[&text]).unwrap().rankings() {
            let y: Vec<_> = ranking.property.values(&text).into_iter().map(f64::from).collect();
            assert_eq!(ranking.cells.len(), 14);
            assert!(ranking.cells.is_sorted_by_key(|cell| -cell.first_half.abs()));
            for cell in &ranking.cells {
                let x: Vec<_> = cells.iter().map(|all| all[7 * cell.layer + cell.unit]).collect();
                let half = x.len().div_ceil(2);
                assert_near(cell.first_half, pearson(&x[..half], &y[..half]), 1e-4);
                assert_near(cell.second_half.unwrap(), pearson(&x[half..], &y[half..]), 1e-4);
            }
        }
    }
}

#[test]
fn training_makes_a_cell_for_quotes_where_only_memory_can_tell() {
    // Both sides of a mark are alike, but the rare letter shows which side it is.
    let text = |seed: u64| -> String {
        let side = |number: u64| {
            let rare = ["x", "y"][number as usize % 2];
            drawn(&["a", "b", "a", "b", "a", rare], 6 + (number * 7 % 11) as usize, seed + number)
        };
        (0..1000).map(|number| side(number) + "\"").collect()
    };
    let settings = Settings { units: Some(16), epochs: Some(20), ..Settings::default() };
    let model = settings.fit(&Corpus::new(&[text(0)], None).unwrap()).unwrap().model;
    let analysis = Analysis::new(&model, &[text(1000)]).unwrap();
    let [quotes, comments, ..] = analysis.rankings();
    let found = quotes.cells[0].second_half.unwrap().abs();
    assert!(found > 0.7 && quotes.untrained.unwrap() < found - 0.2, "{quotes:?}");
    assert_eq!((comments.cells.len(), comments.untrained), (0, None));
}

#[test]
fn a_property_that_is_constant_in_the_second_half_has_no_score() {
    let model = small_model(Kind::Gru);
    let analysis = Analysis::new(&model, &["a \"b\" ".repeat(20), "ab ".repeat(60)]).unwrap();
    let quotes = &analysis.rankings()[Property::Quotes as usize];
    assert_eq!((quotes.cells[0].second_half, quotes.untrained), (None, None));
    assert!(matches!(Analysis::new(&model, &["ab"]), Err(Error::Short { found: 2, .. })));
}

#[test]
fn the_page_holds_each_cells_value_at_each_character() {
    let (model, text) = (small_model(Kind::Lstm), code(50, 1) + "</script><img onerror=x>");
    let page = Analysis::new(&model, &[&text]).unwrap().page("<b>").unwrap();
    assert!(!page.contains("<img") && !page.contains("<b>"));
    let values = page.split_once("data-values=\"").unwrap().1.split_once('"').unwrap().0;
    let (shades, cells) =
        (BASE64_STANDARD.decode(values).unwrap(), Naive::new(&model, "").cells(&text));
    assert_eq!(shades.len(), 14 * cells.len());
    for (number, &shade) in shades.iter().enumerate() {
        let value = cells[number % cells.len()][number / cells.len()];
        assert_near(f64::from(shade) / 127.0 - 1.0, value, 0.004);
    }
}

#[test]
fn the_page_is_bounded_however_many_cells_there_are() {
    let (layers, units) = (Some(8), Some(100));
    let settings =
        Settings { kind: Kind::Rnn, layers, units, epochs: Some(1), ..Settings::default() };
    let corpus = Corpus::new(&[code(50, 0)], None).unwrap();
    let model = settings.fit(&corpus).unwrap().model;
    let page = Analysis::new(&model, &["\"".repeat(6000)]).unwrap().page("").unwrap();
    assert!((4_000_000..5_000_000).contains(&page.len()), "{}", page.len());
}
