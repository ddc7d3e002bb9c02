//! Trains on one LIBSVM file and scores on another, such as the samples of handwritten digits.
//!
//! `cargo run --release -p mercer-pipeline --example digits samples/digits.train samples/digits.test`

use std::error::Error;

use mercer_io::Format;
use mercer_pipeline::{Examples, Features, Metric, Origin, Plan, Settings};

fn read(argument: usize) -> Result<Examples, Box<dyn Error>> {
    let data = mercer_io::read(std::env::args_os().nth(argument).ok_or("give TRAIN and TEST")?)?;
    let origin = match data.format {
        Format::Libsvm { has_index_zero } => Origin::Indexed { has_index_zero },
        _ => Origin::Array,
    };
    let features = Features::Matrix(data.features, origin);
    Ok(Examples::new(features, data.labels.ok_or("the file has no labels")?))
}

fn main() -> Result<(), Box<dyn Error>> {
    let plan = Plan::new(&Settings::default(), read(1)?)?;
    println!("scaling: {}; kernel: {:?}", plan.encoder().scaling(), plan.kernel());

    let pipeline = plan.fit(Default::default(), None)?;
    let test = pipeline.encoder().encode_examples(read(2)?)?;
    let accuracy = pipeline.evaluate(&test)?.score(Metric::Accuracy);
    println!("{}: accuracy {accuracy:?}", pipeline.summary().0["status"]);
    Ok(())
}
