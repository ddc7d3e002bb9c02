//! Learns all the files given but the last, writes a little, and finds what the cells track in the
//! last.
//!
//! ```sh
//! cargo run --release -p mercer-text --example cells -- crates/mercer-svm/src/*.rs
//! ```

use mercer_text::cells::{Analysis, Ranking};
use mercer_text::{Corpus, Fit, Sampling, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts =
        std::env::args().skip(1).map(mercer_io::read_text).collect::<Result<Vec<_>, _>>()?;
    let [seen @ .., unseen] = &texts[..] else { return Err("name some files of text".into()) };

    let Fit { model, report } = Settings::default().fit(&Corpus::new(seen, None)?)?;
    println!("{:?}, {} in {:.0?}", model.design(), report.status, report.elapsed);
    println!("{:.3} nats a character on the last file\n", model.loss(unseen)?);
    let written = model.sample("", Sampling::default())?.take(400);
    println!("{}\n", written.collect::<Result<String, _>>()?);

    for Ranking { property, cells, untrained, .. } in Analysis::new(&model, &[unseen])?.rankings() {
        if let (Some(cell), Some(untrained)) = (cells.first(), untrained) {
            let (layer, unit, r) = (cell.layer, cell.unit, cell.second_half.unwrap_or(0.0));
            println!(
                "{property:12} layer {layer}, unit {unit:3}: {r:5.2}; untrained {untrained:.2}"
            );
        }
    }
    Ok(())
}
