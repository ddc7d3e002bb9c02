//! The first stage: from every item to a few hundred.
//!
//! ```text
//! h = unit(Σ shareᵢ vᵢ)                 over the user's history
//! u = unit(h + tower(h, age)) · sharpness
//! P(next = j) ∝ exp(u·vⱼ) √takersⱼ
//! ```
//!
//! An item has one vector v, in a history and as a label. Its length is fixed at
//! √(takers/(takers + 2)), so that rare items cannot be learned by heart. The age is the example's
//! in training, and 0 when recommending for today.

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
use crate::timelines::{Event, Timelines, shares};
use crate::tower::tower;
use crate::{Scored, Settings, top_items};

const BATCH: usize = 256;
/// A small table is drawn from several times in an epoch, which would otherwise be one step.
const LEAST_EXAMPLES: usize = 4 * BATCH;
/// The age, its square and its root.
const AGES: usize = 3;
/// The length of a query: one over the softmax's temperature.
const SHARPNESS: f32 = 7.5;
/// Slows the tower down, beside the items' vectors.
const TOWER_SCALE: f64 = 0.1;
/// An item's share of a history is halved once so many later ones have been taken.
pub(crate) const MEMORY: f32 = 5.0;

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

pub(crate) fn new_tower(
    dimensions: usize,
    depth: usize,
    init: &mut Init,
) -> Result<Sequential, Error> {
    tower(dimensions + AGES, &vec![2 * dimensions; depth], dimensions, init)
}

/// u, for each row of `sums`.
fn queries(
    tower: &Sequential,
    sums: &Tensor,
    ages: &[f32],
    pass: &mut Pass,
) -> Result<Tensor, Error> {
    let history = Tensor::apply(Normalise(vec![1.0; ages.len()]), &[sums])?;
    let powers: Vec<_> = ages.iter().flat_map(|age| [*age, age * age, age.sqrt()]).collect();
    let inputs = Tensor::concat(&[&history, &Tensor::new(&[ages.len(), AGES], &powers)?], 1)?;
    let query = history.add(&tower.forward(&inputs, pass)?.scale(TOWER_SCALE)?)?;
    Ok(Tensor::apply(Normalise(vec![SHARPNESS; ages.len()]), &[&query])?)
}

impl Generator {
    /// Some user has two events.
    pub(crate) fn fit(
        timelines: &Timelines,
        settings: &Settings,
        epochs: usize,
        oversight: Oversight,
    ) -> Result<(Self, Report), Error> {
        let start = Instant::now();
        let takers = || timelines.takers.iter().map(|&takers| takers as f32 + 0.05);
        let lengths: Vec<_> = takers().map(|takers| (takers / (takers + 2.0)).sqrt()).collect();
        let priors: Vec<_> = takers().map(|takers| 0.5 * takers.ln()).collect();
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
        let trainer = trainer
            .batch_size(BATCH)
            .seed(settings.seed)
            .oversight(oversight.after(start.elapsed()));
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

    /// The likeliest next items that are not `excluded`, each with its score in the softmax.
    pub(crate) fn propose(
        &self,
        history: &[Event],
        age: f32,
        count: usize,
        excluded: &[u32],
    ) -> Result<Vec<Scored>, Error> {
        let mut sum = Tensor::zeros(&[1, self.dimensions()])?;
        for (item, share) in shares(history, MEMORY) {
            add_scaled(sum.values_mut(), share, self.vector(item));
        }
        let query = queries(&self.tower, &sum, &[age], &mut Pass::inference())?;
        Ok(top_items(&[query.values(), &[1.0]].concat(), self.vectors.values(), count, excluded))
    }
}

/// About each item's chance of being a label: a user's √n examples are spread over n items.
fn label_shares(timelines: &Timelines) -> Vec<f64> {
    let mut shares = vec![0.0; timelines.takers.len()];
    for events in timelines.iter().filter(|events| events.len() > 1) {
        let share = 1.0 / (events.len() as f64).sqrt();
        events.iter().for_each(|event| shares[event.item as usize] += share);
    }
    let total: f64 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}
