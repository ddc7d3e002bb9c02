//! Tests Mercer's condition on a sample. The sigmoid fails it, and the witness shows how.

use mercer_kernel::{Error, Rbf, Sigmoid, check_mercer};

fn main() -> Result<(), Error> {
    let sample = [[1.0], [2.0], [-0.5]];
    println!("RBF: {:?}", check_mercer(&Rbf::new(1.0), &sample, 1e-9)?);
    println!("sigmoid: {:?}", check_mercer(&Sigmoid::new(1.0, 0.0), &sample, 1e-9)?);
    Ok(())
}
