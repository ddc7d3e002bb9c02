//! Comparing what two programs wrote.

use anyhow::{Result, bail, ensure};

/// Requires the same lines, words and punctuation. Numbers may differ by `tolerance`: relatively,
/// or absolutely below 1. Returns the largest difference.
pub(crate) fn alike(ours: &str, theirs: &str, tolerance: f64) -> Result<f64> {
    let is_break = |c: char| c.is_whitespace() || ",=%()/".contains(c);
    let mut largest = 0.0f64;
    for (number, (line, original)) in (1..).zip(ours.lines().zip(theirs.lines())) {
        let words = line.split(is_break).zip(original.split(is_break));
        let difference = words.map(|(a, b)| difference(a, b)).fold(0.0, f64::max);
        if difference > tolerance || !line.matches(is_break).eq(original.matches(is_break)) {
            bail!("line {number} is {line:?}, and the original's is {original:?}");
        }
        largest = largest.max(difference);
    }
    let counts = [ours, theirs].map(|text| text.lines().count());
    ensure!(counts[0] == counts[1], "{} lines, and the original has {}", counts[0], counts[1]);
    Ok(largest)
}

/// Requires the same bytes.
pub(super) fn same(ours: &str, theirs: &str) -> Result<()> {
    let unequal = ours.lines().zip(theirs.lines()).find(|(line, original)| line != original);
    if let Some((line, original)) = unequal {
        bail!("{line:?} stands for the original's {original:?}");
    }
    ensure!(ours == theirs, "{} bytes, and the original has {}", ours.len(), theirs.len());
    Ok(())
}

fn difference(ours: &str, theirs: &str) -> f64 {
    match (ours.parse::<f64>(), theirs.parse::<f64>()) {
        _ if ours == theirs => 0.0,
        (Ok(a), Ok(b)) if (a - b).is_finite() => (a - b).abs() / b.abs().max(1.0),
        _ => f64::INFINITY,
    }
}
