//! What `svm-predict` and `liblinear-predict` are asked to do: their arguments are the same.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mercer_store::Output;

use crate::examples::Examples;
use crate::{Console, Error, flags, output};

pub(crate) struct Request<M> {
    pub(crate) wants_probability: bool,
    pub(crate) is_quiet: bool,
    pub(crate) data: Examples,
    pub(crate) model: M,
    pub(crate) data_path: PathBuf,
    pub(crate) output: Output,
}

impl<M: Send> Request<M> {
    /// Reads the data and the model side by side, once the output is known to be writable.
    pub(crate) fn read(
        args: &[OsString],
        console: &mut Console<'_>,
        read_model: fn(&Path) -> Result<M, Error>,
    ) -> Result<Self, Error> {
        let (flags, files) = flags::split(args, "q")?;
        let (mut wants_probability, mut is_quiet) = (false, false);
        for flag in flags {
            match flag.letter {
                'b' => wants_probability = flag.integer()? != 0,
                'q' => is_quiet = true,
                _ => return Err(flag.unknown()),
            }
        }
        let [data_path, model_path, output_path, extra @ ..] = &files[..] else {
            return Err(Error::Usage(String::new()));
        };
        flags::warn_of_extra(extra, console)?;
        let output = output::check(output_path, &[data_path, model_path])?;
        let (data, model) = rayon::join(|| Examples::read(data_path), || read_model(model_path));
        let data_path = data_path.clone();
        Ok(Self { wants_probability, is_quiet, data: data?, model: model?, data_path, output })
    }
}
