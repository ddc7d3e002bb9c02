//! Every path, against the product of the matrix with a known solution.

use mercer_factor::{BadPivot, Ldlt, Path};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Solves with a diagonally dominant matrix on this pattern, and says which path was taken.
fn solves(size: usize, has_entry: impl Fn(usize, usize) -> bool) -> Path {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(size as u64);
    let pairs = (0..size).flat_map(|i| (0..i).map(move |j| (i, j)));
    let entries: Vec<_> =
        pairs.filter(|&(i, j)| has_entry(i, j)).map(|(i, j)| [i as u32, j as u32]).collect();
    let positive = size / 3;
    let mut factors = Ldlt::analyse(size, positive, &entries, usize::MAX).unwrap();
    let mut diagonal: Vec<_> =
        (0..size).map(|i| if i < positive { size as f64 } else { -(size as f64) }).collect();
    for _ in 0..2 {
        let values: Vec<f64> = entries.iter().map(|_| random.random_range(-1.0..1.0)).collect();
        let x: Vec<f64> = (0..size).map(|_| random.random_range(-1.0..1.0)).collect();
        let mut product: Vec<_> = diagonal.iter().zip(&x).map(|(d, x)| d * x).collect();
        for (&[i, j], value) in entries.iter().zip(&values) {
            product[i as usize] += value * x[j as usize];
            product[j as usize] += value * x[i as usize];
        }
        factors.set_off_diagonal(&values);
        factors.factor(&diagonal).unwrap();
        factors.solve(&mut product);
        assert!(product.iter().zip(&x).all(|(found, x)| (found - x).abs() < 1e-13));
    }
    for spoiled in (0..size).step_by(1 + size / 5) {
        diagonal[spoiled] *= -1.0;
        assert_eq!(factors.factor(&diagonal), Err(BadPivot::Sign));
        diagonal[spoiled] *= -1.0;
    }
    factors.path()
}

#[test]
fn a_narrow_band_is_solved_entry_by_entry_and_a_wide_one_in_blocks() {
    assert_eq!(solves(200, |i, j| i - j < 3), Path::Simplicial);
    assert_eq!(solves(1200, |i, j| i - j < 100), Path::Supernodal);
}

#[test]
fn full_tall_and_wide_matrices_are_solved_as_dense() {
    assert_eq!(solves(90, |_, _| true), Path::Dense);
    assert_eq!(solves(600, |_, j| j < 20), Path::Dense);
    assert_eq!(solves(600, |i, _| i >= 580), Path::Dense);
}

#[test]
fn empty_and_diagonal_matrices_are_solved() {
    for size in [0, 1, 300] {
        solves(size, |_, _| false);
    }
}

#[test]
fn factors_past_the_memory_limit_are_refused() {
    let band: Vec<_> = (1..1000).map(|i| [i, i - 1]).collect();
    assert!(Ldlt::analyse(1000, 0, &band, 1000).is_err_and(|error| error.bytes > 1000));
}
