//! From a CSV file to a tuned model, and its predictions for rows that a program has in hand.
//!
//! `cargo run --release -p mercer-pipeline --example penguins samples/penguins.csv`

use mercer_io::Opened;
use mercer_pipeline::{Settings, TrainingSet, Tuner};
use mercer_table::{Choices, Schema, Table, Typed};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of penguins.csv")?;
    let Opened::Table(mut reader) = mercer_io::open(path, &Default::default())? else {
        return Err("it is no table".into());
    };
    let ignore = vec!["island,sex,year".into()];
    let choices = Choices { target: Some("species".into()), ignore, ..Choices::default() };
    let table = Typed::infer(&reader.read_all()?, &choices)?;
    let mut training_set = TrainingSet::new(&Settings::default(), table.into())?;

    let tuning = training_set.tune(&Tuner::default(), &Default::default())?;
    println!("{:?}", tuning.winner().map(|best| &best.hyperparameters));
    let pipeline = training_set.into_plan()?.fit(Default::default(), None)?;

    let names = ["body_mass_g", "bill_length_mm", "bill_depth_mm", "flipper_length_mm"];
    let new =
        Table::from_rows(names, [["5200", "47.5", "15", "218"], ["NA", "38", "18.5", "188"]])?;
    let encoder = pipeline.encoder();
    let mut schema =
        Schema::new(encoder.columns().ok_or("no columns")?, &new, &Default::default())?;
    println!("{:?}", pipeline.predict(&encoder.encode(schema.features(&new)?.into())?)?);
    Ok(())
}
