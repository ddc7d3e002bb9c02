//! Trains LeNet-5 on a folder with a subfolder for each class, and scores a fifth that it held out.
//!
//! `cargo run --release -p mercer-vision --example from_scratch FOLDER`

use mercer_vision::classifier::{Examples, Training};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give a folder")?;
    let examples = Examples::from_folder(folder)?.hold_out(0.2, 0)?;
    let fit = Training::default().from_scratch("lenet5".parse()?, None, &examples)?;
    let accuracy = fit.model.accuracy(&examples.held_out().ok_or("no image was held out")?)?;
    println!("{} on {:?}: accuracy {accuracy:.3}", fit.report.status, fit.model.classes());
    Ok(())
}
