//! Candidate generation, the first stage: from every item to a few hundred.
//!
//! ```text
//! h = unit(Σ shareᵢ vᵢ)                 over the user's history
//! u = unit(h + tower(h, age)) · (1/temperature)
//! P(next = j) ∝ exp(u·vⱼ) √nⱼ
//! ```
//!
//! An item has one embedding v, in a history and as a label. With n users, its length is fixed at
//! √(n/(n + 2)), so that rare items cannot be overfitted. The age is the example's in training, and
//! 0 when recommending for today.

mod examples;
mod operations;
mod softmax;

use std::time::Instant;

use mercer_monitor::Oversight;
use mercer_nn::{
    Adam, Embedding, Error, Init, Layer, Module, Parts, Pass, Report, Sequential, Tensor, Trainer,
    parts,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::examples::Example;
use self::operations::{Average, Normalise, add_scaled};
use self::softmax::Sample;
use crate::timelines::{Event, HALF_LIFE, Timelines, shares};
use crate::tower::tower;
use crate::{Scored, Settings, top_items};

type Result<T> = std::result::Result<T, Error>;

/// How many items this stage hands to the next, unless more are asked for.
const CANDIDATES: usize = 200;
const BATCH: usize = 256;
/// A small table is drawn from several times in an epoch, which would otherwise be one step.
const LEAST_EXAMPLES: usize = 4 * BATCH;
/// The age, its square and its root.
const AGES: usize = 3;
/// The length of a query: one over the softmax's temperature.
const INVERSE_TEMPERATURE: f32 = 7.5;
/// Slows the tower down, beside the items' vectors.
const TOWER_SCALE: f64 = 0.1;

pub(crate) struct Generator {
    /// A row for each item: its vector, and then its prior score.
    pub(crate) vectors: Tensor,
    pub(crate) tower: Sequential,
}

struct Network {
    items: Embedding,
    tower: Sequential,
}

impl Module for Network {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: items, tower]
    }
}

pub(crate) fn new_tower(dimensions: usize, depth: usize, init: &mut Init) -> Result<Sequential> {
    tower(dimensions + AGES, &vec![2 * dimensions; depth], dimensions, init)
}

/// u, for each row of `sums`.
fn queries(tower: &Sequential, sums: &Tensor, ages: &[f32], pass: &mut Pass) -> Result<Tensor> {
    let history = Tensor::apply(Normalise(vec![1.0; ages.len()]), &[sums])?;
    let powers: Vec<_> = ages.iter().flat_map(|age| [*age, age * age, age.sqrt()]).collect();
    let inputs = Tensor::concat(&[&history, &Tensor::new(&[ages.len(), AGES], &powers)?], 1)?;
    let query = history.add(&tower.forward(&inputs, pass)?.scale(TOWER_SCALE)?)?;
    Ok(Tensor::apply(Normalise(vec![INVERSE_TEMPERATURE; ages.len()]), &[&query])?)
}

impl Generator {
    /// Some user has two events.
    pub(crate) fn fit(
        timelines: &Timelines,
        settings: &Settings,
        epochs: usize,
        oversight: Oversight,
    ) -> Result<(Self, Report)> {
        let start = Instant::now();
        let counts = || timelines.popularity.iter().map(|&count| count as f32 + 0.05);
        let lengths: Vec<_> = counts().map(|count| (count / (count + 2.0)).sqrt()).collect();
        let priors: Vec<_> = counts().map(|count| 0.5 * count.ln()).collect();
        let (users, label_shares) = (examples::users(timelines), label_shares(timelines));

        let (init, dimensions) = (&mut Init::he(settings.seed), settings.dimensions);
        let items = Embedding::new(lengths.len(), dimensions, init)?;
        items.weight.set(&items.weight.value().scale(0.1)?)?;
        let network = Network { items, tower: new_tower(dimensions, settings.depth, init)? };
        let vectors_of = |items: &[usize], pass: &Pass| {
            let rows = network.items.look_up(items, &[items.len()], pass)?;
            let lengths = items.iter().map(|&item| lengths[item]).collect();
            Ok::<_, Error>(Tensor::apply(Normalise(lengths), &[&rows])?)
        };

        let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let trainer = Trainer::new(Adam::default(), 0.02).annealed().epochs(epochs);
        let trainer = trainer.batch_size(BATCH).seed(settings.seed);
        let trainer = trainer.oversight(oversight.after(start.elapsed()));
        let report = trainer.fit(&network, users.len().max(LEAST_EXAMPLES), |rows, pass| {
            let draw =
                |row: &usize| Example::draw(timelines, users[row % users.len()], &mut random);
            let examples: Vec<_> = rows.iter().map(draw).collect();
            let mut sample = Sample::draw(&examples, &label_shares, &mut random);
            let bag = |it: &Example| {
                it.history.iter().map(|&(item, share)| (sample.place(item), share)).collect()
            };
            let bags = Average(examples.iter().map(bag).collect());
            let vectors = vectors_of(&sample.items, pass)?;
            let ages: Vec<_> = examples.iter().map(|example| example.age).collect();
            let queries = queries(&network.tower, &Tensor::apply(bags, &[&vectors])?, &ages, pass)?;
            sample.loss(&examples, &queries, &vectors, &priors)
        })?;

        let vectors = vectors_of(&Vec::from_iter(0..priors.len()), &Pass::inference())?;
        let vectors = Tensor::concat(&[&vectors, &Tensor::new(&[priors.len(), 1], &priors)?], 1)?;
        Ok((Self { vectors, tower: network.tower }, report))
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.vectors.shape()[1] - 1
    }

    /// Each layer has a weight and a bias, and the last is not hidden.
    pub(crate) fn depth(&self) -> usize {
        self.tower.parameters().len() / 2 - 1
    }

    /// The other items that lie furthest along this one's direction.
    pub(crate) fn similar(&self, item: u32, count: usize) -> Vec<Scored> {
        let vector = self.vector(item);
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        let query: Vec<_> = vector.iter().map(|x| x / length).chain([0.0]).collect();
        top_items(&query, self.vectors.values(), count, &[item])
    }

    pub(crate) fn vector(&self, item: u32) -> &[f32] {
        &self.vectors.values()[item as usize * (self.dimensions() + 1)..][..self.dimensions()]
    }

    /// The likeliest next items that are not `excluded`, each with its score in the softmax. There are
    /// at least `count`, if that can be.
    pub(crate) fn propose(
        &self,
        history: &[Event],
        age: f32,
        count: usize,
        excluded: &[u32],
    ) -> Result<Vec<Scored>> {
        let mut sum = Tensor::zeros(&[1, self.dimensions()])?;
        for (item, share) in shares(history, HALF_LIFE) {
            add_scaled(sum.values_mut(), share, self.vector(item));
        }
        let query = queries(&self.tower, &sum, &[age], &mut Pass::inference())?;
        let query = [query.values(), &[1.0]].concat();
        Ok(top_items(&query, self.vectors.values(), count.max(CANDIDATES), excluded))
    }
}

/// About each item's chance of being a label: a user's √n examples are spread over n items.
fn label_shares(timelines: &Timelines) -> Vec<f64> {
    let mut shares = vec![0.0; timelines.popularity.len()];
    for events in timelines.iter().filter(|events| events.len() > 1) {
        let share = 1.0 / (events.len() as f64).sqrt();
        events.iter().for_each(|event| shares[event.item as usize] += share);
    }
    let total: f64 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}
