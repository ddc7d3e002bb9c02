//! Cross-validates a model of one's own, the nearest neighbour, on folds that keep the classes' shares.

use mercer_data::metrics::Confusion;
use mercer_data::{ClassNames, Folds, Split};

fn main() {
    let grams: [f64; 9] = [3.2, 4.1, 3.6, 7.5, 5.0, 6.0, 21.0, 30.5, 12.0];
    let labels = ["cat", "cat", "cat", "cat", "cat", "dog", "dog", "dog", "dog"];
    let (names, classes) = ClassNames::of(&labels.into_iter().collect());

    let folds = Folds { count: 3, seed: 0 }.split((0..grams.len()).collect(), |row| classes[row]);
    let mut outcomes = Vec::new();
    for Split { train, test } in Split::of_folds(&folds) {
        for row in test {
            let distance = |other: &&usize| (grams[row] - grams[**other]).abs();
            let nearest = train.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            outcomes.extend(nearest.map(|&nearest| (classes[row], classes[nearest])));
        }
    }
    let confusion = Confusion::of(names.names().len(), outcomes);
    for (name, counts) in names.names().iter().zip(confusion.class_counts()) {
        println!("{name}: precision {:.2?}, recall {:.2?}", counts.precision(), counts.recall());
    }
}
