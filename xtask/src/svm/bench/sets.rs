//! The benchmark's rows: which data, prepared how, with which C and γ.

use anyhow::Result;

use super::generated::{GAMMA, Ring};
use crate::data::{Data, FashionMnist};
use crate::rows::Split;
use crate::svm::problem::Settings;

pub(super) struct Set {
    pub(super) name: &'static str,
    pub(super) settings: Settings,
    /// Enough work that a second thread should pay.
    pub(super) is_large: bool,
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

/// The real sets that are at hand, or else generated ones. Says what is missing.
pub(super) fn available() -> Result<Vec<Set>> {
    let Some(data) = Data::find()? else {
        println!("MERCER_DATA is not set, so these sets are generated.");
        return Ok(generated());
    };
    let mut sets = data.fashion_mnist().map(images).unwrap_or_else(|missing| {
        println!("Two sets are left out: {missing}.");
        Vec::new()
    });
    sets.extend(files(&data));
    Ok(sets)
}

fn images(files: FashionMnist) -> Vec<Set> {
    let first = |rows| {
        let files = files.clone();
        move || files.read(rows)
    };
    vec![
        Set::new("fashion-60k", Settings::rbf(10.0, 0.01), first(60_000)).large(),
        Set::new("fashion-10k", Settings::rbf(10.0, 0.01), first(10_000)),
    ]
}

fn files(data: &Data) -> Vec<Set> {
    let prepared = |file: &'static str, prepare: fn(Split) -> Split| {
        let data = data.clone();
        move || data.svm(file).map(prepare)
    };
    let plain = |file| prepared(file, |split| split);
    let covtype = prepared("covtype-15120", |split| split.scaled(0.0));
    let cadata = prepared("cadata", |split| split.scaled(-1.0).with_targets_over(1e5));
    vec![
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

fn generated() -> Vec<Set> {
    let ring = |name, rows, features, classes| {
        let load = move || Ok(Ring { rows, features, classes }.split(10_000));
        Set::new(name, Settings::rbf(1.0, GAMMA), load).large()
    };
    vec![
        ring("generated-narrow", 40_000, 16, 2),
        ring("generated-wide", 30_000, 256, 2),
        ring("generated-classes", 40_000, 64, 10),
    ]
}
