//! The benchmark's rows: which data, prepared how, with which C and γ.

use anyhow::Result;

use super::generated::{GAMMA, Ring};
use crate::data::{self, Data};
use crate::rows::Split;
use crate::svm::problem::Settings;

pub(super) struct Set {
    pub(super) name: &'static str,
    pub(super) settings: Settings,
    /// Enough work that a second thread should pay.
    is_large: bool,
    pub(super) load: Box<dyn Fn() -> Result<Split>>,
}

impl Set {
    pub(super) fn new(
        name: &'static str,
        settings: Settings,
        load: impl Fn() -> Result<Split> + 'static,
    ) -> Self {
        Self { name, settings, is_large: false, load: Box::new(load) }
    }

    fn large(self) -> Self {
        Self { is_large: true, ..self }
    }
}

/// The README's table, which needs only what `--setup` gets.
pub(super) fn headline(data: &Data) -> Vec<Set> {
    let ring = |name, rows, features, classes| {
        let load = move || Ok(Ring { rows, features, classes }.split(10_000));
        Set::new(name, Settings::rbf(1.0, GAMMA), load)
    };
    vec![
        images(data, "fashion-60k", 60_000),
        Set::new("letter-uci", Settings::rbf(16.0, 4.0), || Ok(data::letter()?.scaled(-1.0))),
        ring("generated-narrow", 40_000, 16, 2),
        ring("generated-wide", 30_000, 256, 2),
        ring("generated-classes", 40_000, 64, 10),
    ]
}

fn images(data: &Data, name: &'static str, rows: usize) -> Set {
    let data = data.clone();
    Set::new(name, Settings::rbf(10.0, 0.01), move || data.fashion_mnist()?.read(rows))
}

pub(super) fn large(data: &Data) -> Vec<Set> {
    public(data).into_iter().filter(|set| set.is_large).collect()
}

pub(super) fn public(data: &Data) -> Vec<Set> {
    let prepared = |file: &'static str, prepare: fn(Split) -> Split| {
        let data = data.clone();
        move || data.svm(file).map(prepare)
    };
    let plain = |file| prepared(file, |split| split);
    let covtype = prepared("covtype-15120", |split| split.scaled(0.0));
    let cadata = prepared("cadata", |split| split.scaled(-1.0).with_targets_over(1e5));
    vec![
        images(data, "fashion-60k", 60_000).large(),
        images(data, "fashion-10k", 10_000),
        Set::new("letter", Settings::rbf(16.0, 4.0), plain("letter.scale")).large(),
        Set::new("pendigits", Settings::rbf(10.0, 1e-4), plain("pendigits")),
        Set::new("covtype", Settings::rbf(32.0, 8.0), covtype).large(),
        Set::new("a9a-easy", Settings::rbf(1.0, 0.05), plain("a9a")).large(),
        Set::new("a9a-hard", Settings::rbf(100.0, 0.5), plain("a9a")).large(),
        Set::new("w7a", Settings::rbf(10.0, 0.05), plain("w7a")),
        Set::new("ijcnn1", Settings::rbf(32.0, 2.0), plain("ijcnn1.val")),
        Set::new("sector", Settings::rbf(10.0, 1.0), plain("sector.scale")).large(),
        Set::new("cadata", Settings::rbf(10.0, 1.0).regression(0.1), cadata).large(),
    ]
}
