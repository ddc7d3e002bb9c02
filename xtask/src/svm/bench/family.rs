//! The other formulations against their fastest peer: ν, one class, probabilities, a linear kernel.

use anyhow::Result;
use mercer_svm::StandardKernel;

use super::measure::{self, Race};
use super::sets::Set;
use super::side_by_side::Ratio;
use crate::bench::Options;
use crate::data::Data;
use crate::python::Python;
use crate::rows::Split;
use crate::svm::problem::Settings;
use crate::table;

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let columns = ["set", "fit", "fastest peer", "ratio", "objective", "the peer's"];
    for set in options.start(("The other formulations", &columns), sets(data), |set| set.name) {
        table::try_row(set.name, || race(&set, python))?;
    }
    Ok(())
}

fn race(set: &Set, python: Option<&Python>) -> Result<Vec<String>> {
    let split = (set.load)()?;
    let ours = measure::mercer(&set.settings, &split)?;
    let objective =
        |value: Option<f64>| value.map(|value| format!("{value:.2}")).unwrap_or_default();
    let mut cells = vec![String::new(); 6];
    (cells[0], cells[1]) = (set.name.to_owned(), ours.fit.to_string());
    cells[4] = objective(ours.objective);
    if let Some(python) = python {
        // The linear kernel's rival is LIBSVM, in either build.
        let has_onedal = set.settings.kernel != StandardKernel::Linear;
        let race = Race { times_prediction: false, has_onedal };
        let peers = measure::peers(python, &set.settings, &split, race)?;
        cells[1..4].clone_from_slice(&Ratio::of(&ours, &peers, |run| run.fit)?.cells());
        let fastest = peers.iter().min_by(|a, b| a.fit.seconds.total_cmp(&b.fit.seconds));
        cells[5] = objective(fastest.and_then(|peer| peer.objective));
    }
    Ok(cells)
}

fn sets(data: &Data) -> Vec<Set> {
    let set = |name, settings, file: &'static str, prepare: fn(Split) -> Split| {
        let data = data.clone();
        Set::new(name, settings, move || data.svm(file).map(prepare))
    };
    let (plain, unit) = (|split| split, |split: Split| split.scaled(0.0));
    let cadata = |split: Split| split.scaled(-1.0).with_targets_over(1e5);
    let (rbf, linear) = (Settings::rbf, || Settings::new(StandardKernel::Linear, 1.0));
    vec![
        set("nu-letter", rbf(1.0, 4.0).nu(0.1), "letter.scale", plain),
        set("nu-a9a", rbf(1.0, 0.05).nu(0.4), "a9a", plain),
        set("nu-cadata", rbf(10.0, 1.0).regression(0.0).nu(0.5), "cadata", cadata),
        set("one-class-covtype", rbf(1.0, 8.0).one_class(0.5), "covtype-15120", unit),
        set("one-class-a9a", rbf(1.0, 0.05).one_class(0.1), "a9a", plain),
        set("probability-letter", rbf(16.0, 4.0).probability(), "letter.scale", plain),
        set("probability-w7a", rbf(10.0, 0.05).probability(), "w7a", plain),
        set("dot-svmguide1", linear(), "svmguide1", plain),
        set("dot-a9a", linear(), "a9a", plain),
    ]
}
