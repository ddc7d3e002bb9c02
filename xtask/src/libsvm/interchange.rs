//! Both directions: each side predicts from the other's model as that side does itself.

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::programs::Side;
use super::sets::{self, KERNELS, TYPES};
use super::text::{alike, same};
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;

/// For values written with 17 digits, whose sums are taken in another order.
const VALUES: f64 = 1e-10;
/// For values written with 6 digits: one unit in the last place.
const PRINTED: f64 = 1.1e-5;
/// The share of rows on which two models of one problem may differ.
const DISSENT: f64 = 0.05;

pub(super) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    for (kind, kind_name) in TYPES.iter().enumerate() {
        let split =
            std::cell::LazyCell::new(|| sets::small(data, kind).map_err(|e| format!("{e:#}")));
        for (kernel, (kernel_name, flags)) in KERNELS.iter().enumerate() {
            checks.check(&format!("libsvm models, {kind_name}, {kernel_name}"), || {
                let folder = sets::folder(&split.clone().map_err(anyhow::Error::msg)?, kernel)?;
                let flags = format!("-s {kind} -c 2 -n 0.4 {flags}");
                let judge = if kind == 2 { Side::Library(python) } else { Side::Original };
                let plain = exchange(&folder, Side::Original, &flags, "")?;
                Ok(format!("{plain}; with -b 1, {}", exchange(&folder, judge, &flags, "-b 1")?))
            });
        }
    }
    let two_classes = [("heart_scale", "", "-b 1"), ("svmguide1", "-w0 2 -g 0.0009765625", "-b 1")];
    let large = [
        ("a9a", "", ""),
        ("w7a", "-c 8", ""),
        ("letter.scale", "-c 16 -g 4", "-b 1"),
        ("reuters-acq", "-t 0", "-b 1"),
        ("abalone", "-s 4 -c 10 -g 1", "-b 1"),
    ];
    let large = if checks.is_full() { &large[..] } else { &[] };
    for (name, flags, probability) in two_classes.iter().chain(large) {
        checks.check(format!("libsvm models, {name} {flags}").trim_end(), || {
            exchange(&sets::folder(&data.svm(name)?, 0)?, Side::Original, flags, probability)
        });
    }
}

fn exchange(folder: &Folder, judge: Side<'_>, flags: &str, probability: &str) -> Result<String> {
    let (mut headers, mut answers, mut largest) = (Vec::new(), Vec::new(), 0.0f64);
    for (trainer, whose) in [(Side::Ours, "our model"), (judge, "its model")] {
        folder.ok(trainer, &format!("svm-train {flags} {probability} train model"))?;
        headers.push(header(&folder.read("model")?));
        let predict = |side| -> Result<_> {
            let printed = folder.ok(side, &format!("svm-predict {probability} test model out"))?;
            Ok((printed, folder.read("out")?))
        };
        let (ours, theirs) = (predict(Side::Ours)?, predict(judge)?);
        let tolerance = if ours.1.starts_with("label") { PRINTED } else { VALUES };
        largest = largest.max(alike(&ours.1, &theirs.1, tolerance).context(whose)?);
        alike(&ours.0, &theirs.0, PRINTED).context(whose)?;
        answers.push(theirs.1);
    }
    same(&headers[0], &headers[1]).context("the header")?;

    // A wrong sign in our model would fool both readers alike.
    let rows = || answers[0].lines().zip(answers[1].lines());
    let dissent = rows().filter(|(ours, theirs)| alike(ours, theirs, 0.15).is_err()).count();
    let total = rows().count();
    ensure!(
        dissent as f64 <= DISSENT * total as f64,
        "the models part on {dissent} of {total} rows"
    );
    Ok(format!("readers within {largest:.0e}, models part on {dissent} of {total} rows"))
}

/// The fields in order, with the values that the solver does not decide.
fn header(model: &str) -> String {
    let settled = ["svm_type", "kernel_type", "degree", "gamma", "coef0", "nr_class", "label"];
    let field = |line: &str| match line.split(' ').next() {
        Some(name) if !settled.contains(&name) => format!("{name} {}\n", line.split(' ').count()),
        _ => format!("{line}\n"),
    };
    model.lines().take_while(|&line| line != "SV").map(field).collect()
}
