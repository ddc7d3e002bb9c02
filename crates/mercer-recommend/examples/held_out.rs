//! Trains on all but each user's latest items, and scores each stage on those.
//!
//! `cargo run --release --example held_out ratings.csv`, where the file has a header and then
//! user, item, amount and perhaps time, as MovieLens's does.

use std::error::Error;

use mercer_recommend::{Log, Repeats, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a file of ratings")?;
    let mut log = Log::default();
    for line in std::fs::read_to_string(path)?.lines().skip(1) {
        let cells: Vec<_> = line.split([',', '\t']).collect();
        let [user, item, amount] = cells.first_chunk().ok_or("a row needs three cells")?;
        log.add(user, item, amount.parse()?, cells.get(3).map(|time| time.parse()).transpose()?)?;
    }
    let (earlier, latest) = log.finish(Repeats::Replace)?.hold_out(0.2, 0)?;
    let fit = Settings::default().fit(earlier)?;
    println!("{} in {:.1?}", fit.report.status, fit.report.elapsed);

    let found = fit.model.evaluate(&latest, 20)?;
    let lists = [
        ("most popular", found.popularity),
        ("candidates", found.candidates),
        ("ranked", found.model),
    ];
    for (name, quality) in lists {
        println!("{name:12}  recall@20 {:.4}  NDCG@20 {:.4}", quality.recall, quality.ndcg);
    }
    Ok(())
}
