//! Whether kernel SVMs give the right answers on real data.

mod cases;
mod defaults;
mod judge;
mod known_answers;
mod libsvm;
mod optimality;
mod predictions;
mod probabilities;

use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;

pub(crate) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    known_answers::run(checks, data);
    optimality::run(checks, data, python);
    predictions::run(checks, data, python);
    probabilities::run(checks, data, python);
    defaults::run(checks, data);
}
