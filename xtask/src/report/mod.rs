//! The scores against scikit-learn's, and the page in a real browser.

mod pages;
mod scores;

pub(crate) use self::pages::inspect;
use crate::conformance::Checks;
use crate::python::Python;

pub(crate) fn conformance(checks: &mut Checks<'_>, python: &Python) {
    checks.check("report, in Chromium", pages::check);
    if checks.is_full() {
        checks.check("report, scores match scikit-learn's", || scores::check(python));
    }
}
