//! LIBSVM's own `easy.py`, and with it `grid.py`, run unchanged on our programs.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::programs::Side;
use super::sets;
use super::text::{alike, same};
use crate::conformance::Checks;
use crate::data::Data;
use crate::rows::Split;
use crate::workspace;

/// `grid.py`'s settings of C and γ.
const SETTINGS: usize = 110;
/// In points of accuracy. The folds are the same, but a row on a boundary may fall either way.
const AGREEMENT: f64 = 1.0;

struct Run {
    /// The cross-validated accuracy of each setting.
    rates: BTreeMap<String, f64>,
    printed: String,
    scaled: String,
}

pub(super) fn run(checks: &mut Checks, data: &Data) {
    let large = if checks.is_full() { &["svmguide1"][..] } else { &[] };
    for name in ["heart_scale"].iter().chain(large) {
        checks.check(&format!("libsvm easy.py and grid.py, {name}"), || {
            let split = data.svm(name)?;
            let (ours, theirs) = (easy(&split, Side::Ours)?, easy(&split, Side::Original)?);
            same(&ours.scaled, &theirs.scaled)?;
            ensure!(ours.rates.len() == SETTINGS && ours.rates.keys().eq(theirs.rates.keys()));
            let gaps =
                || ours.rates.values().zip(theirs.rates.values()).map(|(a, b)| (a - b).abs());
            let (equal, widest) =
                (gaps().filter(|&gap| gap == 0.0).count(), gaps().fold(0.0, f64::max));
            ensure!(widest <= AGREEMENT, "a setting's accuracy is {widest} points off");
            alike(&ours.printed, &theirs.printed, 0.002)?;
            let best =
                ours.printed.lines().find(|line| line.starts_with("Best")).context("no best")?;
            Ok(format!("{equal} of {SETTINGS} scores equal, the rest within {widest:.2}; {best}"))
        });
    }
}

/// The scripts look for the programs in the folder above their own, and not on `PATH`.
fn easy(split: &Split, side: Side<'_>) -> Result<Run> {
    let folder = sets::folder(split, 0)?;
    let (root, tools) = (folder.path(), folder.path().join("tools"));
    fs::create_dir(&tools)?;
    fs::copy(Side::Original.path("svm-easy")?, tools.join("easy.py")).context("svm-easy")?;
    fs::copy(Side::Original.path("svm-grid")?, tools.join("grid.py")).context("svm-grid")?;
    let stand_in = |name: &str, body: String| {
        fs::write(root.join(name), format!("#!/bin/sh\n{body} \"$@\"\n"))?;
        workspace::run(Command::new("chmod").arg("+x").arg(root.join(name)))
    };
    for program in ["svm-train", "svm-predict", "svm-scale"] {
        // Each call leaves a mark, which shows that no other copy did the work.
        stand_in(program, format!("echo >> ../calls\nexec '{}'", side.path(program)?.display()))?;
    }
    stand_in("python", "exec python3".into())?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([root.to_owned()].into_iter().chain(env::split_paths(&inherited)))?;

    let mut script = Command::new(tools.join("easy.py"));
    script.args(["../train", "../test"]).current_dir(&tools).env("PATH", path);
    let output = script.env("OMP_NUM_THREADS", "1").output()?;
    ensure!(output.status.success(), "easy.py failed: {}", String::from_utf8_lossy(&output.stderr));
    let calls = folder.read("calls")?.lines().count();
    ensure!(calls == SETTINGS + 4, "the programs ran {calls} times");

    let rate = |line: &str| {
        let (setting, rate) = line.split_once(" rate=").context("a line has no rate")?;
        Ok((setting.to_owned(), rate.parse()?))
    };
    Ok(Run {
        rates: folder.read("tools/train.scale.out")?.lines().map(rate).collect::<Result<_>>()?,
        printed: String::from_utf8(output.stdout)?,
        scaled: folder.read("tools/test.scale")?,
    })
}
