//! Predicts the rows of a data file with a model that LIBSVM's `svm-train`, or ours, wrote.
//!
//! `cargo run --release -p mercer-libsvm --example read_a_model MODEL DATA`

use mercer_libsvm::svm::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = |number| std::env::args_os().nth(number).ok_or("give MODEL and DATA");
    let (model, data) = (Model::read(&std::fs::read(path(1)?)?)?, mercer_io::read(path(2)?)?);
    eprintln!("{}, with {} support vectors", model.kind(), model.support_vectors().rows());
    model.predict(&data.features)?.iter().for_each(|prediction| println!("{prediction}"));
    Ok(())
}
