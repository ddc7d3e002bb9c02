//! Finds the ten words that matter among a million, with an L1 penalty.

use mercer_linear::{Classifier, Loss, Matrix, Penalty};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut starts, mut columns, mut labels) = (vec![0], Vec::new(), Vec::new());
    for _ in 0..100_000 {
        // One telling word, and one from each of twenty stretches of the vocabulary.
        let telling = random.random_range(0..10);
        columns.push(telling);
        columns.extend((0..20).map(|part| 50_000 * part + random.random_range(10..50_000)));
        starts.push(columns.len());
        labels.push((telling < 5) == random.random_bool(0.9));
    }
    let ones = vec![1f32; columns.len()];
    let x = Matrix::sparse(starts, columns, ones, 1_000_000)?;

    let fit = Classifier::new(Loss::Logistic).penalty(Penalty::L1).c(0.1).fit(&x, &labels)?;
    println!("{} in {:.2?}", fit.report.status, fit.report.elapsed);
    println!("within {:.1e} of the optimum", fit.model.certify(&x, &labels)?.relative_gap());
    println!("words that matter: {:?}", fit.model.functions().columns());
    Ok(())
}
