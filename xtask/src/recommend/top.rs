//! The top 20 of a million items, beside the time that it takes just to read their vectors.

use std::hint::black_box;

use anyhow::{Result, ensure};
use mercer_linalg::InstructionSet;
use mercer_linalg::simd::{Simd, Task, Vector};
use mercer_recommend::top_items;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::bench::Options;
use crate::stopwatch::{RULE, Time};
use crate::table;

const ITEMS: usize = 1_000_000;
const WIDTH: usize = 64;
const TOP: usize = 20;
/// The two take turns, so that a busy moment slows both.
const ROUNDS: usize = 10;

/// Adds up numbers in four registers, which is as quick as they can be loaded.
struct Read<'a>(&'a [f32]);

impl Task for Read<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let mut sums = Vector::<S, f32, 4>::splat(simd, 0.0);
        for values in self.0.chunks_exact(Vector::<S, f32, 4>::LANES) {
            sums = sums + Vector::load(simd, values);
        }
        sums.sum()
    }
}

pub(crate) fn bench(options: &Options) -> Result<()> {
    let columns = ["work", "search", "read", "GB/s read", "search ÷ read"];
    let head = ("The top 20 of a million items", &columns[..]);
    let Some(name) = options.start(head, vec!["recommend-top"], |name| name).pop() else {
        return Ok(());
    };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draw = |count| Vec::from_iter((0..count).map(|_| random.random_range(-1.0..1.0_f32)));
    let (query, vectors) = (draw(WIDTH), draw(ITEMS * WIDTH));
    let read = || {
        let blocks = black_box(&vectors).par_chunks(1 << 20);
        Ok(black_box(blocks.map(|block| InstructionSet::current().run(Read(block))).sum::<f32>()))
    };
    let (mut reading, mut searching, mut top) = (f64::INFINITY, f64::INFINITY, Vec::new());
    for _ in 0..ROUNDS {
        reading = reading.min(RULE.best(read)?.0.seconds);
        let (time, found) = RULE.best(|| Ok(top_items(&query, black_box(&vectors), TOP, &[])))?;
        (searching, top) = (searching.min(time.seconds), found);
    }

    let product =
        |row: &[f32]| row.iter().zip(&query).map(|(&x, &z)| f64::from(x) * f64::from(z)).sum();
    let mut all: Vec<(f64, u32)> = vectors.chunks(WIDTH).map(product).zip(0..).collect();
    all.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let is_right = top.iter().map(|it| it.item).eq(all[..TOP].iter().map(|it| it.1));
    ensure!(is_right, "the top items differ from those that sorting finds");

    table::row(&[
        name.into(),
        Time::exact(searching).to_string(),
        Time::exact(reading).to_string(),
        format!("{:.1}", size_of_val(&vectors[..]) as f64 / reading / 1e9),
        format!("{:.2}×", searching / reading),
    ]);
    Ok(())
}
