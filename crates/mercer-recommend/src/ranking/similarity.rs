//! How similar a candidate is to single items of a history. The generator sees only their mean, in
//! which a user's lesser interests are lost.

use mercer_nn::{Error, Tensor};

use crate::candidates::Generator;
use crate::top::{Scored, best};

/// The items of a history that are compared, the weightiest first.
const ITEMS: usize = 200;

/// For each candidate, how far its inner products with the history's items rise above their mean:
/// by a gentle soft maximum, by a sharp one, and by the maximum.
pub(super) fn similarity(
    generator: &Generator,
    shares: &[(u32, f32)],
    candidates: &[Scored],
) -> Result<Vec<[f32; 3]>, Error> {
    let history = best(shares.iter().map(|&(item, score)| Scored { item, score }).collect(), ITEMS);
    let total: f32 = history.iter().map(|it| it.score).sum();
    let vectors = |items: &[Scored]| {
        let rows: Vec<_> = items.iter().map(|it| generator.vector(it.item)).collect();
        Tensor::new(&[items.len(), generator.dimensions()], &rows.concat())
    };
    let products = vectors(candidates)?.matmul(&vectors(&history)?.permute(&[1, 0])?)?;
    let rise = |products: &[f32]| {
        let mean_of = |term: &dyn Fn(f32) -> f32| {
            products.iter().zip(&history).map(|(&x, it)| term(x) * it.score).sum::<f32>() / total
        };
        let (mean, most) = (mean_of(&|x| x), products.iter().copied().fold(-1.0, f32::max));
        let soft = |sharpness: f32| mean_of(&|x| (sharpness * (x - mean)).exp()).ln();
        [soft(5.0), soft(20.0), most - mean]
    };
    Ok(products.values().chunks(history.len()).map(rise).collect())
}
