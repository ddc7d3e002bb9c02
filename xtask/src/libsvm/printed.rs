//! The lines that scripts read, the odd inputs that the original accepts, and the exit codes.

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::programs::Side;
use super::sets::{self, TYPES};
use super::text::alike;
use crate::conformance::Checks;
use crate::data::Data;

/// At `-e 1e-8`, for numbers with six decimals or digits. Counts must then be equal.
const AGREEMENT: f64 = 5e-4;

/// Files, each with the flags to train it with.
const ODD: [(&str, &str, &str); 13] = [
    ("one class only", "3 1:1\n3 1:2\n", "-b 1"),
    ("a weight for a missing label", "1 1:1\n-1 1:2\n1 1:0\n", "-w7 2"),
    ("a weight given twice", "1 1:1\n-1 1:2\n1 1:0\n", "-w1 2 -w+1 3 -w-1 0.5"),
    ("-1 before +1", "-1 1:1\n1 1:2\n-1 1:0.25\n", ""),
    ("fractions as labels", "1.5 1:1\n2.5 1:2\n1.25 1:0\n", ""),
    ("index 0", "0 0:1 2:1\n1 0:-1 2:1\n0 0:2\n", "-c 5"),
    ("a largest index that is always 0", "0 1:1 9:0\n1 1:-1 9:0\n0 1:3\n", ""),
    ("no features", "1\n2\n2\n", ""),
    ("degree 0", "1 1:1\n2 1:2\n2 1:3\n", "-t 1 -d 0"),
    ("a tube wider than the targets", "1 1:1\n2 1:2\n", "-s 3 -p 5"),
    ("more folds than rows", "1 1:1\n1 1:1.2\n2 1:3\n2 1:3.5\n1 1:0\n2 1:4\n", "-q -v 9"),
    ("folds of lone classes", "1 1:1\n2 1:2\n3 1:5\n", "-q -v 2"),
    ("a subset of a precomputed kernel", "1 0:3 1:0 2:1 3:4\n2 0:1 1:2 2:1 3:0\n", "-t 4"),
];

const FAILING: [&str; 14] = [
    "svm-train",
    "svm-train missing",
    "svm-train -x 1 train",
    "svm-train -c 0 train",
    "svm-train -s 5 train",
    "svm-train -v 1 train",
    "svm-train -s 1 -n 0.99 train",
    "svm-train -t 4 train",
    "svm-train broken",
    "svm-train train missing/model",
    "svm-predict train train out",
    "svm-predict -b 1 train model out",
    "svm-scale -l 2 train",
    "svm-scale -s a -r b train",
];

pub(super) fn run(checks: &mut Checks, data: &Data) {
    for (kind, name) in TYPES.iter().enumerate() {
        checks.check(&format!("libsvm output, {name}"), || {
            let folder = sets::folder(&sets::small(data, kind)?, 0)?;
            let flags = format!("-s {kind} -g 0.5 -c 2 -n 0.375");
            let mut largest =
                compare(&folder, &flags)?.max(compare(&folder, &format!("{flags} -v 3"))?);
            if kind >= 3 {
                largest = largest.max(compare_laplace_scales(&folder, &flags)?);
            }
            Ok(format!("with and without -v, every figure within {largest:.0e}"))
        });
    }
    checks.check("libsvm output, odd inputs", || {
        for (name, text, flags) in ODD {
            compare(&Folder::with(&[("train", text), ("test", text)])?, flags).context(name)?;
        }
        let lonely: String = (0..30).map(|row| format!("{} 1:{row}\n", row * 7 % 30)).collect();
        compare(&Folder::with(&[("train", &lonely), ("test", &lonely)])?, "")
            .context("a class for each row")?;
        Ok(format!("{} files", ODD.len() + 1))
    });
    checks.check("libsvm output, a class of weight 0", || {
        let folder = sets::folder(&sets::small(data, 0)?, 0)?;
        // The original's rho is infinite, and ours is not, so only the predictions can agree.
        for flags in ["-q -w2 0", "-q -w8 0 -w18 0", "-q -w2 0 -w8 0 -w11 0 -w18 0"] {
            compare(&folder, flags).context(flags)?;
        }
        Ok("the same predictions".into())
    });
    checks.check("libsvm output, exit codes", || {
        let folder = Folder::with(&[("train", "1 1:1\n2 1:2\n2 1:3\n"), ("broken", "1 1:x\n")])?;
        folder.ok(Side::Original, "svm-train train model")?;
        for line in FAILING {
            let codes =
                [folder.run(Side::Ours, line)?.code, folder.run(Side::Original, line)?.code];
            ensure!(codes == [Some(1); 2], "`{line}` ends with {codes:?}");
        }
        Ok(format!("{} mistakes", FAILING.len()))
    });
}

/// Trains on each side. Unless that is `-v`, both sides then predict from each model.
fn compare(folder: &Folder, flags: &str) -> Result<f64> {
    let transcript = |side| -> Result<String> {
        let printed = folder.ok(side, &format!("svm-train -e 1e-8 {flags} train model"))?;
        let mut text: String = printed.lines().filter_map(result).collect();
        for reader in [Side::Ours, Side::Original].into_iter().filter(|_| !flags.contains("-v")) {
            text += &folder.ok(reader, "svm-predict test model out")?;
            text += &folder.read("out")?;
        }
        // C's sign of NaN depends on the processor.
        Ok(text.replace("-nan", "nan"))
    };
    alike(&transcript(Side::Ours)?, &transcript(Side::Original)?, AGREEMENT)
}

fn compare_laplace_scales(folder: &Folder, flags: &str) -> Result<f64> {
    let announcement = |side| -> Result<String> {
        let printed = folder.ok(side, &format!("svm-train -e 1e-8 -b 1 {flags} train model"))?;
        let lines = printed[printed.find("Prob.").context("no scale is printed")?..].lines();
        Ok(lines.take(2).filter_map(result).collect())
    };
    alike(&announcement(Side::Ours)?, &announcement(Side::Original)?, AGREEMENT)
}

/// A line without what belongs to one solver: progress marks, advice and the count of steps.
fn result(line: &str) -> Option<String> {
    let line = line.split_once("#iter").map_or(line, |(start, _)| start);
    let is_chatter = line.trim_matches(['.', '*']).is_empty() || line.starts_with("WARNING");
    (!is_chatter).then(|| format!("{line}\n"))
}
