//! How fast kernel SVMs fit and predict. `docs/speed.md` gives the method.

pub(crate) mod family;
pub(crate) mod from_python;
mod generated;
pub(crate) mod growth;
mod measure;
pub(crate) mod scaling;
mod sets;
pub(crate) mod side_by_side;
