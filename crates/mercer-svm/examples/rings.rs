//! Separates a ring from the disc inside it, and checks the answer.

use mercer_svm::{Error, Rbf, Svc};

fn main() -> Result<(), Error> {
    let (mut x, mut labels) = (Vec::new(), Vec::new());
    for step in 0..2000 {
        // A sunflower's seeds: evenly spread over the unit disc.
        let (radius, angle) = ((f64::from(step) / 2000.0).sqrt(), f64::from(step) * 2.399963);
        x.push([radius * angle.cos(), radius * angle.sin()]);
        labels.push(if radius < 0.6 { "disc" } else { "ring" });
    }
    let fit = Svc::new(Rbf::new(2.0)).c(100.0).fit(&x, &labels)?;
    println!("{} with {} support vectors", fit.report.status, fit.model.support().len());
    println!("reported:   {:?}", fit.report.certificate);
    println!("recomputed: {:?}", fit.model.certify(&x, &labels)?);
    println!("{:?}", fit.model.predict(&[[0.1, 0.2], [0.7, -0.4]])?);
    Ok(())
}
