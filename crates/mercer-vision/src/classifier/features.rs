//! Feature extraction: a pretrained network's one pass over the training images, within the limits
//! of the fit that follows.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mercer_linalg::sort;

use super::Examples;
use crate::{Error, Oversight, Pretrained, Progress, Status};

pub(super) struct Features {
    /// A row for each image that the pass reached, in their order. Every class has a row: if there
    /// was no time for that, it is 0, and `rest` has no time either.
    pub(super) rows: Vec<f32>,
    pub(super) classes: Vec<u32>,
    /// How many it reached.
    pub(super) count: usize,
    /// Why it did not reach them all.
    pub(super) stop: Option<Status>,
    /// What is left for the fit.
    pub(super) rest: Oversight,
}

impl Features {
    /// Of the examples that are not held out, in this `share` of any time limit.
    pub(super) fn extract(
        Pretrained { network, preprocessing, .. }: &Pretrained,
        examples: &Examples,
        oversight: &Oversight,
        share: f64,
    ) -> Result<Self, Error> {
        examples.check_for_training()?;
        let (start, mut own) = (Instant::now(), oversight.clone());
        own.limits.time = own.limits.time.map(|time| time.mul_f64(share));
        let Examples { images, names, classes, .. } = examples.for_training();

        // The classes take turns, so that a pass that is cut short has some of each.
        let (mut order, mut seen) =
            (Vec::from_iter(0..classes.len()), vec![0usize; names.names().len()]);
        sort::by_key(&mut order, |&row| {
            seen[classes[row] as usize] += 1;
            seen[classes[row] as usize]
        });
        let (images, width) = (images.select(&order), network.feature_count());
        let embed = |x: &_, pass: &mut _| network.features(x, pass);
        let (mut values, stop) = images.through_within(preprocessing, &embed, &own.monitor(1))?;

        let (count, mut rest) = (values.len() / width, oversight.after(start.elapsed()));
        if count < seen.len() {
            values.resize(seen.len() * width, 0.0);
            rest.limits.time = Some(Duration::ZERO);
        }
        let mut reached: Vec<_> = order.into_iter().zip(values.chunks(width)).collect();
        sort::by_key(&mut reached, |&(row, _)| row);
        let (classes, rows): (_, Vec<_>) =
            reached.iter().map(|&(row, x)| (classes[row], x)).unzip();
        Ok(Self { rows: rows.concat(), classes, count, stop, rest: after_stage(rest, stop) })
    }
}

/// An observer need not repeat itself, so a stage that was cancelled cancels the next.
pub(super) fn after_stage(mut oversight: Oversight, end: Option<Status>) -> Oversight {
    if end == Some(Status::Cancelled) {
        oversight.observer = Some(Arc::new(|_: &Progress| ControlFlow::Break(())));
    }
    oversight
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Architecture, Labels, Picture, Preprocessing};

    #[test]
    fn a_pass_that_is_cut_short_has_the_first_images_of_each_class() {
        let architecture: Architecture = "lenet5".parse().unwrap();
        let preprocessing = Preprocessing::plain(16, 1);
        let network =
            architecture.build(preprocessing.input(), 1, &mut mercer_nn::Init::he(0)).unwrap();
        let pretrained = Pretrained { architecture, network, preprocessing, class_names: None };
        let mut labels = Labels::default();
        (0..250).for_each(|level| labels.push(if level < 240 { "dark" } else { "light" }));
        let images = (0..250).map(|level| Picture::new([1, 1], 1, vec![level]).unwrap());
        let examples = Examples::new(images.collect(), &labels).unwrap();
        let all = pretrained.embed(examples.images()).unwrap();

        let stop = |it: &Progress| match it.iterations {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let examples = examples.observer(Arc::new(stop));
        let found = Features::extract(&pretrained, &examples, &Oversight::default(), 1.0).unwrap();
        assert_eq!((found.count, found.classes), (128, [vec![0; 118], vec![1; 10]].concat()));
        let expected = all[..118 * 84].iter().chain(&all[240 * 84..]);
        assert!(found.rows.iter().zip(expected).all(|(found, it)| (found - it).abs() < 1e-4));
    }
}
