//! No line separates XOR, and the perceptron says so. A kernel of degree 2 does.

use mercer_perceptron::{Error, Perceptron, Polynomial, Report};

fn show(name: &str, Report { status, certificate, mistakes, passes, .. }: Report) {
    println!("{name}: {status} after {mistakes} mistakes in {passes} passes\n  {certificate:?}");
}

fn main() -> Result<(), Error> {
    let x = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let labels = [false, true, true, false];
    show("a line", Perceptron::primal().fit(&x, &labels)?.report);
    show("degree 2", Perceptron::dual(Polynomial::new(2, 1.0, 1.0)).fit(&x, &labels)?.report);
    Ok(())
}
