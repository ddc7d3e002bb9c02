//! One thread against two, on the larger sets.

use anyhow::{Context, Result};

use super::{measure, sets};
use crate::bench::Options;
use crate::data::Data;
use crate::stopwatch::Time;
use crate::table;

pub(crate) fn run(options: &Options, data: &Data) -> Result<()> {
    let columns =
        ["set", "classes", "fit, 1", "fit, 2", "speed-up", "predict, 1", "predict, 2", "speed-up"];
    for set in options.start(("One thread against two", &columns), sets::large(data), |it| it.name)
    {
        let Some(split) = table::or_skip(set.name, &set.load)? else { continue };
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            pool.install(|| measure::mercer(&set.settings, &split)).context(set.name)
        };
        let (one, two) = (on(1)?, on(2)?);
        let classes = match set.settings.epsilon {
            Some(_) => "regression".to_owned(),
            None => count_distinct(split.train.y).to_string(),
        };
        let (fit, predict) = (compare(one.fit, two.fit), compare(one.predict, two.predict));
        table::row(&[&[set.name.to_owned(), classes][..], &fit, &predict].concat());
    }
    Ok(())
}

fn compare(one: Time, two: Time) -> [String; 3] {
    [one.to_string(), two.to_string(), format!("{:.2}×", one.seconds / two.seconds)]
}

fn count_distinct(mut labels: Vec<f64>) -> usize {
    labels.sort_by(f64::total_cmp);
    labels.dedup();
    labels.len()
}
