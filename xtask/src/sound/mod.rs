//! The suite for recommending from sound.

mod gtzan;
mod signals;

use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;

const CLIPS: &str = "audio/gtzan-clips.tar.xz";

pub(crate) fn conformance(checks: &mut Checks<'_>, data: &Data, python: &Python) {
    checks.check("sound-gtzan-validation", || gtzan::validation(data));
    checks.check("sound-short-clips", || signals::short_clips(data));
    if checks.is_full() {
        checks.check("sound-mel", || signals::mel_is_librosas(data, python));
        checks.check("sound-formats", || signals::formats_agree(python));
        checks.check("sound-gtzan-test", || gtzan::test(data));
    }
}
