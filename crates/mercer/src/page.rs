//! The file that `--report` names: checked before the work, and written after it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use mercer_report::Report;
use mercer_store::{is_among, resolve};

use crate::console::Console;
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub(crate) struct PageArgs {
    /// Write a page that explains the model: scores, mistakes, and which columns matter
    #[arg(long = "report", value_name = "FILE.html")]
    path: Option<PathBuf>,

    #[arg(skip)]
    checked: OnceCell<Output>,
}

impl PageArgs {
    pub(crate) fn is_wanted(&self) -> bool {
        self.path.is_some()
    }

    /// Refuses a page that cannot be written, or that would replace the model or one of `inputs`.
    pub(crate) fn check(&self, model: &Path, inputs: &[&Path]) -> Result<(), Error> {
        let Some(path) = &self.path else { return Ok(()) };
        let inputs = [inputs, &[model]].concat();
        // The model may be yet to exist.
        let is_model = resolve(path).is_ok_and(|place| resolve(model).ok() == Some(place));
        if output::is_stdout(path) {
            let cause = "--report needs a file: standard output is for the scores";
            return Err(Error::Usage(cause.into()));
        } else if is_model || is_among(path, &inputs) {
            let cause = "it is the model or an input; choose another with --report";
            return Err(Error::in_file(path, cause));
        }
        let output = Output::new(path, &inputs, &[FileFormat::Html])?;
        self.checked.get_or_init(|| output);
        Ok(())
    }

    pub(crate) fn write(&self, report: &Report<'_>, console: &Console) -> Result<(), Error> {
        let Some(output) = self.checked.get() else { return Ok(()) };
        let (path, progress) = (output.path(), console.progress("making the report"));
        let page = report.html().map_err(|error| output::cannot_write(path, error))?;
        output.write(|sink| sink.write_all(page.as_bytes()))?;
        drop(progress);
        console.note(format_args!("report: {}", path.display()));
        Ok(())
    }
}

/// A file's name without its folders, which a page that is passed on has no need to tell.
pub(crate) fn name_of(path: &Path) -> String {
    mercer_io::name_of(path.file_name().map_or(path, Path::new))
}
